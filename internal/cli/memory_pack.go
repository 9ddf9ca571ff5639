package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wring/wring/compress/pack"
)

func cachePackCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "cache-pack [FOLDER]",
		Short: "Print a project's instructions, docs and map as a stable prompt prefix",
		Long: "Print a project's instruction files, docs and map as a prompt prefix, from most to least stable.\n\n" +
			"Standard error gets its key, its cacheable and volatile tokens, and what changed since the last run.",
		Example: "  wring cache-pack > prefix.md\n  wring cache-pack --budget 4000 --json",
		Args:    cobra.MaximumNArgs(1),
	}
	budget := cmd.Flags().Int("budget", pack.DefaultBudget, "a limit in `tokens` for the whole pack")
	asJSON := cmd.Flags().Bool("json", false, "write the prefix, the volatile text and the report as JSON")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *budget <= 0 {
			return fmt.Errorf("--budget %d is not positive", *budget)
		}
		dir, err := filepath.Abs(append(args, ".")[0])
		if err != nil {
			return err
		}
		p, err := pack.Build(cmd.Context(), dir, pack.Options{Budget: *budget, Exclude: outputFile(cmd)})
		if err != nil {
			return err
		}
		changes, err := packChanges(cmd, fmt.Sprintf("pack/v1/%d/%s", *budget, dir), p)
		if err != nil {
			warn(cmd, fmt.Errorf("cannot compare with the last run: %w", err))
		}
		if *asJSON {
			return writeJSON(cmd, struct {
				Changes *pack.Changes `json:"changes"`
				pack.Pack
			}{changes, p})
		}
		if _, err = io.WriteString(cmd.OutOrStdout(), p.Prefix+p.Volatile); err == nil {
			reportPack(cmd.ErrOrStderr(), p, changes)
		}
		return err
	}
	return cmd
}

// outputFile returns the file that standard output goes to, so that a pack does not hold itself.
func outputFile(cmd *cobra.Command) (info fs.FileInfo) {
	if file, ok := cmd.OutOrStdout().(*os.File); ok {
		info, _ = file.Stat()
	}
	return info
}

// packChanges compares p with the pack last kept under key, if there was one, and keeps p's sections in its place.
func packChanges(cmd *cobra.Command, key string, p pack.Pack) (changes *pack.Changes, err error) {
	store, err := openStore(cmd)
	if err != nil {
		return nil, err
	}
	err = store.Update(cmd.Context(), key, func(old []byte) ([]byte, error) {
		var earlier []pack.Section
		if json.Unmarshal(old, &earlier) == nil {
			changes = new(p.Since(earlier))
		}
		return json.Marshal(p.Sections)
	})
	return changes, err
}

func reportPack(w io.Writer, p pack.Pack, changes *pack.Changes) {
	list := func(title string, paths []string) {
		const most = 8
		var names []string
		for _, path := range paths[:min(len(paths), most)] {
			if path == "." {
				path = "the map"
			}
			names = append(names, path)
		}
		if len(paths) > most {
			names = append(names, fmt.Sprintf("and %d more; --json lists all", len(paths)-most))
		}
		if names != nil {
			fmt.Fprintf(w, "%-10s %s\n", title, strings.Join(names, ", "))
		}
	}
	fmt.Fprintf(w, "key        %s\ncacheable  %d tokens\nvolatile   %d tokens\n", p.Key, p.CacheableTokens, p.VolatileTokens)
	var causes []string
	byCause := map[string][]string{}
	for _, o := range p.Omitted {
		if byCause[o.Cause] = append(byCause[o.Cause], o.Path); len(byCause[o.Cause]) == 1 {
			causes = append(causes, o.Cause)
		}
	}
	for _, cause := range causes {
		list("left out   "+cause+":", byCause[cause])
	}
	if changes == nil {
		fmt.Fprintln(w, "reused     nothing: no earlier pack of this folder and budget is known")
		return
	}
	fmt.Fprintf(w, "reused     %d tokens of the last prefix\n", changes.ReusedTokens)
	list("changed", changes.Changed)
	list("added", changes.Added)
	list("removed", changes.Removed)
}
