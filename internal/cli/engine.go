package cli

import (
	"cmp"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/wring/wring/cache"
	"github.com/wring/wring/cache/diskstore"
	"github.com/wring/wring/compress"
	"github.com/wring/wring/compress/records"
	"github.com/wring/wring/internal/home"
	"github.com/wring/wring/internal/stats"
	"github.com/wring/wring/router"
)

// openStore keeps to the user's limits, as far as they can be read.
func openStore(cmd *cobra.Command) (*diskstore.Store, error) {
	limits, _ := storeLimits(presetSource(cmd))
	return openStoreWithin(limits)
}

func openStoreWithin(limits cache.Limits) (*diskstore.Store, error) {
	dir, err := home.Dir()
	if err != nil {
		return nil, err
	}
	return diskstore.Open(dir, limits), nil
}

// viewFlags are the flags of every command that makes a view.
type viewFlags struct {
	input    compress.Input
	capBytes int
	redact   bool
	fields   records.Options
	broken   error // why the preset cannot be used

	hostBytes int           // how much of one output the reader's host is taken to show
	retention time.Duration // how long the user keeps originals
}

func (f *viewFlags) add(cmd *cobra.Command) {
	addChoice(cmd, &f.input.Mode, "mode", "how much may be left out (default auto)", router.Modes())
	addChoice(cmd, &f.input.Kind, "kind", "the kind of content, in place of the router's finding", router.Kinds())
	flags := cmd.Flags()
	flags.IntVar(&f.input.Budget, "budget", 0, fmt.Sprintf("tokens past which sampling and truncation start (default %d)", compress.DefaultBudget))
	flags.IntVar(&f.capBytes, "cap", 0, "show only the first page of a view of more bytes than this")
	addScope(cmd, &f.input.Session, &f.input.Agent)
	flags.StringVar(&f.input.CallID, "call-id", "", "the tool call's id, so that a retry gets the same view")
	flags.BoolVar(&f.redact, "redact", false, "mask recognised secrets in the view too")
	flags.Var(listFlag{&f.fields.Keep}, "keep", "of JSON or a table, show only this field, a gjson `path`; repeatable")
	flags.Var(listFlag{&f.fields.Strip}, "strip", "of JSON or a table, leave out this field, a gjson `path`; repeatable")
}

func addScope(cmd *cobra.Command, session, agent *string) {
	cmd.Flags().StringVar(session, "session", "", "the conversation; lines that it has seen are not sent again")
	cmd.Flags().StringVar(agent, "agent", "", "the sub-agent in that session, which has a window of its own")
}

// warnOfWindow passes on the budget's warning, and any fault in keeping the window.
func warnOfWindow(cmd *cobra.Command, res compress.Result) {
	if res.Warning != "" {
		fmt.Fprintln(cmd.ErrOrStderr(), res.Warning)
	}
	if res.WindowErr != nil {
		warn(cmd, fmt.Errorf("cannot keep the session's state: %w", res.WindowErr))
	}
}

// warnOfFailure says why text passed through, unless a broken preset has been blamed already.
func (f *viewFlags) warnOfFailure(cmd *cobra.Command, err error) {
	if err != nil && f.broken == nil {
		warn(cmd, fmt.Errorf("passed through unchanged: %w", err))
	}
}

// addSource adds the flags that describe saved output.
func (f *viewFlags) addSource(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.input.Command, "command", "", "the command that printed the input")
	cmd.Flags().IntVar(&f.input.ExitCode, "exit", 0, "that command's exit status")
}

// engine returns an engine on the disk store. With nowhere to store, it omits nothing.
func (f *viewFlags) engine(cmd *cobra.Command, extra ...compress.Option) (*compress.Engine, error) {
	if f.input.Budget < 0 {
		return nil, fmt.Errorf("--budget %d is negative", f.input.Budget)
	}
	options := []compress.Option{
		compress.WithRecovery(func(ref cache.Ref) string { return "wring expand " + string(ref) }),
	}
	p, broken := presetSource(cmd).Load()
	f.hostBytes = cmp.Or(f.capBytes, p.Cap, stats.UsualHostBytes)
	f.retention = p.Limits.Retention
	if store, err := openStoreWithin(p.Limits); err != nil {
		warn(cmd, err)
		options = append(options, compress.WithStore(nil))
	} else {
		options = append(options, compress.WithStore(store))
	}
	return f.withPreset(cmd, p, broken, append(options, extra...))
}
