package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/wring/wring/cache"
	"github.com/wring/wring/compress"
	"github.com/wring/wring/compress/preset"
	"github.com/wring/wring/router"
)

const presetFlag = "preset"

func presetSource(cmd *cobra.Command) preset.Source {
	source := preset.DefaultSource()
	source.File = cmp.Or(cmd.Flag(presetFlag).Value.String(), source.File)
	return source
}

// storeLimits returns the user's limits. If the preset that holds them is broken, they let nothing expire.
func storeLimits(source preset.Source) (cache.Limits, error) {
	source.WorkDir = ""
	p, err := source.Load()
	if err != nil {
		return cache.Limits{MaxBytes: math.MaxInt64, Retention: math.MaxInt64}, err
	}
	return p.Limits, nil
}

// withPreset returns the preset's engine or, if the preset is broken, warns and returns one that passes text through.
func (f *viewFlags) withPreset(cmd *cobra.Command, p preset.Preset, broken error, options []compress.Option) (*compress.Engine, error) {
	p.Redact = p.Redact || f.redact
	p.Fields.Keep, p.Fields.Strip = append(p.Fields.Keep, f.fields.Keep...), append(p.Fields.Strip, f.fields.Strip...)
	if cmd.Flags().Changed("cap") {
		options = append(options, compress.WithCap(f.capBytes))
	}
	if broken == nil {
		engine, err := p.Engine(cmd.Context(), options...)
		if broken = err; broken == nil {
			return engine, nil
		}
	}
	engine, err := preset.Preset{Redact: p.Redact, Fields: f.fields}.Engine(cmd.Context(), options...)
	if err != nil {
		return nil, err // a flag is at fault
	}
	how := "unchanged"
	if p.Redact {
		how = "with only its secrets masked"
	}
	f.broken = broken
	warn(cmd, fmt.Errorf("the preset is broken, so output passes through %s: %w", how, broken))
	return engine, engine.Close()
}

func presetCommand() *cobra.Command {
	cmd := group("preset", "Show the settings in force, and which preset files are ignored and why")
	cmd.RunE = showPreset
	cmd.AddCommand(&cobra.Command{
		Use:   "trust",
		Short: "Let this repository's " + preset.RepoFile + " count, until it or one of its plugins changes",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			p, err := presetSource(cmd).Trust(cmd.Context())
			if err != nil {
				return err
			}
			w := columns(cmd)
			fmt.Fprintf(w, "trusted\t%s\nsha256\t%s\n", p.Files[0].Path, p.Files[0].SHA256)
			printSettings(w, p)
			return w.Flush()
		},
	}, &cobra.Command{
		Use:   "untrust",
		Short: "Ignore this repository's " + preset.RepoFile + " again",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			path, err := presetSource(cmd).Untrust()
			if err == nil {
				_, err = fmt.Fprintln(cmd.OutOrStdout(), "no longer trusted:", path)
			}
			return err
		},
	})
	return cmd
}

func showPreset(cmd *cobra.Command, _ []string) error {
	source := presetSource(cmd)
	p, err := source.Load()
	if err == nil {
		_, err = p.Engine(cmd.Context()) // only compiling shows a faulty plugin
	}
	w := columns(cmd)
	if len(p.Files) == 0 {
		fmt.Fprintf(w, "file\tnone: no preset.toml in %s, and no %s from here upwards\n", source.ConfigDir, preset.RepoFile)
	}
	for _, file := range p.Files {
		switch {
		case file.Ignored != nil:
			fmt.Fprintf(w, "ignored\t%s: %v\n", file.Path, whyIgnored(file))
		case err != nil:
			fmt.Fprintf(w, "ignored\t%s: nothing is compressed while a preset has errors\n", file.Path)
		default:
			fmt.Fprintf(w, "in force\t%s\n", file.Path)
		}
	}
	if err != nil {
		p = preset.Preset{Redact: p.Redact}
	} else {
		p.Mode, p.Budget = cmp.Or(p.Mode, router.Auto), cmp.Or(p.Budget, compress.DefaultBudget)
	}
	printSettings(w, p)
	return errors.Join(w.Flush(), err)
}

func whyIgnored(file preset.File) error {
	if errors.Is(file.Ignored, preset.ErrBroken) {
		return file.Ignored
	}
	return fmt.Errorf("%w; once you have read it, wring preset trust lets it count", file.Ignored)
}

func columns(cmd *cobra.Command) *tabwriter.Writer {
	return tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
}

// printSettings leaves out what p does not set. It quotes free text, which may come from a stranger's repository.
func printSettings(w io.Writer, p preset.Preset) {
	row := func(set bool, name, value string) {
		if set {
			fmt.Fprintf(w, "%s\t%s\n", name, value)
		}
	}
	row(p.Mode != "", "mode", string(p.Mode))
	row(p.Budget != 0, "budget", fmt.Sprint(p.Budget, " tokens"))
	row(p.Cap != 0, "cap", fmt.Sprint(p.Cap, " bytes"))
	row(p.Redact, "redact", "yes")
	row(len(p.Bypass) > 0, "bypass", quoteAll(p.Bypass))
	row(len(p.WithoutStages) > 0, "without stages", quoteAll(p.WithoutStages))
	row(len(p.Fields.Keep) > 0, "json keep", quoteAll(p.Fields.Keep))
	row(len(p.Fields.Strip) > 0, "json strip", quoteAll(p.Fields.Strip))
	row(p.Limits.MaxBytes != 0, "store size", mebibytes(p.Limits.MaxBytes))
	row(p.Limits.Retention != 0, "retention", fmt.Sprintf("%g days", p.Limits.Retention.Hours()/24))
	for _, rule := range p.Rules {
		fmt.Fprintf(w, "rule\t%q for %s\n", rule.Name, appliesTo(rule))
	}
	for _, module := range p.Plugins {
		fmt.Fprintf(w, "plugin\t%q, priority %d, runs %q, sha256 %s\n", module.Options.Name, module.Options.Priority, module.Path, module.SHA256)
	}
}

func quoteAll(texts []string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = strconv.Quote(text)
	}
	return strings.Join(quoted, ", ")
}
