package cli

import (
	"cmp"
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/wring/wring/compress"
)

func windowCommand() *cobra.Command {
	var kept int
	compacted := scopedCommand("compacted", "Say that the context was compacted, so that everything is sent again",
		func(engine *compress.Engine, ctx context.Context, scope compress.Scope) error {
			return engine.NotifyCompaction(ctx, scope, kept)
		})
	compacted.Flags().IntVar(&kept, "kept", 0, "the tokens that stay in the context, such as the summary's")
	var to compress.Scope
	fork := scopedCommand("fork", "Say that another context starts as a copy of this one",
		func(engine *compress.Engine, ctx context.Context, from compress.Scope) error {
			if to.Session = cmp.Or(to.Session, from.Session); to == from {
				return errors.New("--to-session or --to-agent must name another context")
			}
			return engine.ForkWindow(ctx, from, to)
		})
	fork.Flags().StringVar(&to.Session, "to-session", "", "the copy's session (default the same)")
	fork.Flags().StringVar(&to.Agent, "to-agent", "", "the copy's sub-agent")
	var callID string
	takeBack := scopedCommand("take-back", "Say that a view never reached the context, so that nothing points to it",
		func(engine *compress.Engine, ctx context.Context, scope compress.Scope) error {
			if callID == "" {
				return errors.New("--call-id is needed")
			}
			return engine.TakeBack(ctx, scope, callID)
		})
	takeBack.Flags().StringVar(&callID, "call-id", "", "the id that the view was made with")
	cmd := group("window", "Tell wring what happened to an agent's context")
	cmd.AddCommand(compacted, fork, takeBack, scopedCommand("reset", "Forget what the context has seen, and its budget", (*compress.Engine).ResetWindow))
	return cmd
}

func scopedCommand(name, short string, run func(*compress.Engine, context.Context, compress.Scope) error) *cobra.Command {
	var scope compress.Scope
	cmd := &cobra.Command{
		Use:   name + " --session S",
		Short: short,
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if scope.Session == "" {
				return errors.New("--session is needed; `wring status` lists the recent ones")
			}
			engine, err := stateEngine(cmd)
			if err != nil {
				return err
			}
			return run(engine, cmd.Context(), scope)
		},
	}
	addScope(cmd, &scope.Session, &scope.Agent)
	return cmd
}

// stateEngine returns an engine for commands that are of no use without the stored state.
func stateEngine(cmd *cobra.Command) (*compress.Engine, error) {
	store, err := openStore(cmd)
	if err != nil {
		return nil, err
	}
	return compress.New(compress.WithStore(store))
}
