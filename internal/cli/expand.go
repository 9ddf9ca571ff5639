package cli

import (
	"errors"
	"fmt"
	"io"
	"reflect"

	"github.com/spf13/cobra"

	"github.com/wring/wring/cache"
	"github.com/wring/wring/internal/secret"
)

func expandCommand() *cobra.Command {
	var query cache.Query
	var raw bool
	cmd := &cobra.Command{
		Use:   "expand REF...",
		Short: "Print an original, or the part of it that a selector picks",
		Example: "  wring expand REF --lines 120-180\n" +
			"  wring expand REF --grep 'timeout|refused' --context 2\n" +
			"  wring expand REF --anchor src/server.go\n" +
			"  wring expand --raw REF > original.txt",
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			for _, arg := range args {
				ref, err := cache.ParseRef(arg)
				if err != nil {
					return err
				}
				query.Refs = append(query.Refs, ref)
			}
			store, err := openStore(cmd) // a broken preset must not keep a model from an original
			if err != nil {
				return err
			}
			if raw {
				if !reflect.DeepEqual(query, cache.Query{Refs: query.Refs}) {
					return errors.New("--raw writes whole originals, and takes no selector")
				}
				return writeOriginals(cmd, store, query.Refs)
			}
			text, err := cache.Select(cmd.Context(), store, query)
			if err != nil {
				return err
			}
			recordExpansion(text, query.Refs...)
			_, err = io.WriteString(cmd.OutOrStdout(), text)
			return err
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&raw, "raw", false, "write the whole original and nothing else")
	flags.Var(textFlag{&query.Lines, "range"}, "lines", "these lines, such as 120-180")
	flags.IntVar(&query.Around, "around", 0, "this line and its context")
	flags.StringVar(&query.Pattern, "grep", "", "the lines that match this regular expression")
	flags.StringVar(&query.Path, "path", "", "the part of the JSON that this gjson path names, such as items.#.name")
	flags.StringVar(&query.Symbol, "symbol", "", "the declaration or section of this name, such as Engine.Close")
	flags.StringVar(&query.Anchor, "anchor", "", "the packed file, heading or id of this name, or else what encloses this text")
	flags.BoolVar(&query.Errors, "errors", false, "the blocks that report failures")
	flags.BoolVar(&query.Summary, "summary", false, "the size, the first and last lines, and where the errors are")
	flags.IntVar(&query.Context, "context", 0, "lines on either side of each one picked")
	flags.IntVar(&query.Page, "page", 0, "which page of a long result (default 1)")
	return cmd
}

func writeOriginals(cmd *cobra.Command, store cache.Store, refs []cache.Ref) error {
	for _, ref := range refs {
		original, err := store.Get(cmd.Context(), ref)
		if err != nil {
			return err
		}
		recordExpansion(original.Text, ref)
		if _, err := io.WriteString(cmd.OutOrStdout(), original.Text); err != nil {
			return err
		}
		if original.Secrets > 0 {
			warn(cmd, fmt.Errorf("secrets are never stored: %s stands for %d of them", secret.Placeholder, original.Secrets))
		}
	}
	return nil
}
