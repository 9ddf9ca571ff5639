package cli

import (
	"encoding"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// A textFlag is a flag whose value parses itself.
type textFlag struct {
	target encoding.TextUnmarshaler
	kind   string
}

func (f textFlag) Set(text string) error { return f.target.UnmarshalText([]byte(text)) }
func (f textFlag) String() string        { return "" }
func (f textFlag) Type() string          { return f.kind }

// A listFlag may be repeated. Merely declaring one of pflag's own sets up a CSV writer.
type listFlag struct{ values *[]string }

func (f listFlag) Set(value string) error {
	*f.values = append(*f.values, value)
	return nil
}
func (f listFlag) String() string { return strings.Join(*f.values, ",") }
func (f listFlag) Type() string   { return "stringArray" }

// addChoice adds a flag that takes one of choices, and lets the shell complete them.
func addChoice[T ~string](cmd *cobra.Command, target encoding.TextUnmarshaler, name, usage string, choices []T) {
	words := make([]cobra.Completion, len(choices))
	for i, choice := range choices {
		words[i] = string(choice)
	}
	cmd.Flags().Var(textFlag{target, name}, name, usage+", one of ["+strings.Join(words, " ")+"]")
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)))
}

// oneOf parses a choice that has no parser of its own.
type oneOf[T ~string] struct {
	target  *T
	choices []T
}

func (o oneOf[T]) UnmarshalText(text []byte) error {
	if *o.target = T(strings.ToLower(string(text))); !slices.Contains(o.choices, *o.target) {
		return fmt.Errorf("want one of %v", o.choices)
	}
	return nil
}
