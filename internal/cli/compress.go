package cli

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"github.com/wring/wring/compress"
	"github.com/wring/wring/internal/stats"
)

func compressCommand() *cobra.Command {
	var flags viewFlags
	var asJSON, verify bool
	cmd := &cobra.Command{
		Use:     "compress [FILE]",
		Short:   "Print a smaller view of standard input or a file",
		Example: `  go test -v ./... 2>&1 | wring compress --command "go test -v ./..."`,
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			engine, err := flags.engine(cmd)
			if err != nil {
				return err
			}
			flags.nameFile(args)
			meter := stats.NewMeter(flags.hostBytes)
			res, err := flags.compressInput(cmd, args, engine, meter, asJSON || verify)
			if err != nil {
				return err
			}
			record(meter.View(stats.CLI, flags.input, res))
			flags.warnOfFailure(cmd, res.Err)
			res.Err = cmp.Or(flags.broken, res.Err)
			warnOfWindow(cmd, res)
			var checks []check
			if verify {
				checks = verifyResult(cmd.Context(), engine, res)
			}
			switch {
			case asJSON:
				return writeJSON(cmd, newReport(res, checks))
			case verify:
				_, err = io.WriteString(cmd.OutOrStdout(), res.Text)
				printChecks(cmd.ErrOrStderr(), res, checks)
			}
			return err
		},
	}
	flags.add(cmd)
	flags.addSource(cmd)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the view and how it came about as JSON")
	cmd.Flags().BoolVar(&verify, "verify", false, "say on standard error what the verifier checked")
	return cmd
}

// nameFile takes FILE for a file being read, unless it holds a command's saved output.
func (f *viewFlags) nameFile(args []string) {
	if len(args) > 0 && args[0] != "-" && f.input.Command == "" {
		f.input.Path = args[0]
	}
}

// compressInput streams the view to standard output, unless the caller wants to hold it back.
// It leaves in f.input.Text at least as much of the input as a host would show, and a byte more.
func (f *viewFlags) compressInput(cmd *cobra.Command, args []string, engine *compress.Engine, meter *stats.Meter, holdBack bool) (compress.Result, error) {
	if holdBack {
		data, err := readInput(cmd, args, compress.MaxBytes)
		if err != nil {
			return compress.Result{}, err
		}
		f.input.Text = string(data)
		return engine.CompressOrPassthrough(cmd.Context(), f.input), nil
	}
	input, err := openInput(cmd, args)
	if err != nil {
		return compress.Result{}, err
	}
	defer input.Close()
	start := &head{ReadCloser: input, most: min(f.hostBytes, compress.MaxBytes) + 1, full: meter.Expect}
	res, err := engine.Copy(cmd.Context(), cmd.OutOrStdout(), start, f.input)
	f.input.Text = start.kept.String()
	return res, err
}

// A head keeps the first bytes that are read through it.
type head struct {
	io.ReadCloser
	kept strings.Builder
	most int
	full func(kept string) // called once it has them all
}

func (h *head) Read(data []byte) (int, error) {
	n, err := h.ReadCloser.Read(data)
	if wanted := h.most - h.kept.Len(); wanted > 0 {
		if h.kept.Write(data[:min(n, wanted)]); n >= wanted {
			h.full(h.kept.String())
		}
	}
	return n, err
}

// Stat lets the engine size its buffer for a file.
func (h *head) Stat() (fs.FileInfo, error) {
	if file, ok := h.ReadCloser.(fs.File); ok {
		return file.Stat()
	}
	return nil, errors.ErrUnsupported
}

// A report is a Result as --json prints it.
type report struct {
	compress.Result
	Bytes  []byte  `json:"text_base64,omitempty"` // the exact text, when JSON cannot hold it
	Error  string  `json:"error,omitempty"`
	Checks []check `json:"checks,omitempty"`
}

func newReport(res compress.Result, checks []check) report {
	r := report{Result: res, Checks: checks}
	if !utf8.ValidString(res.Text) {
		r.Bytes = []byte(res.Text)
	}
	if res.Err != nil {
		r.Error = res.Err.Error()
	}
	return r
}
