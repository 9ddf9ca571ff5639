package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"sort"
	"strconv"
	"strings"
	"unicode"

	"github.com/wring/wring/compress"
	"github.com/wring/wring/router"
)

const tokensPerName = 4

// A Tree asks for the files under a folder.
type Tree struct {
	Filter
	Path   string // the default is "."
	Depth  int    // how many levels; 0 means as many as suit the budget
	Budget int    // in tokens; 0 means compress.DefaultBudget
}

// Tree lists files, and the folders of the last level. It is show that groups them by folder and keeps them within the budget.
func (w *Workspace) Tree(ctx context.Context, t Tree, show Viewer) (string, error) {
	if t.Depth < 0 {
		return "", errors.New("depth cannot be negative")
	}
	var entries []entry
	k := walk{Filter: t.Filter}
	err := k.visit(ctx, w, cmp.Or(t.Path, "."), func(e entry) error {
		last := e.IsDir() && e.depth == t.Depth
		if last || !e.IsDir() {
			entries = append(entries, e)
		}
		if last {
			return fs.SkipDir
		}
		return nil
	})
	if err != nil {
		return "", err
	} else if entries == nil {
		return "[no files]\n" + k.remarks(), nil
	}
	names, remark := namesTo(entries, maxEntries), ""
	if room := cmp.Or(t.Budget, compress.DefaultBudget) / tokensPerName; t.Depth == 0 && len(names) > room {
		deepest := slices.MaxFunc(entries, func(a, b entry) int { return a.depth - b.depth }).depth
		depth := 1 + sort.Search(deepest, func(i int) bool { return len(namesTo(entries, i+2)) > room && len(namesTo(entries, i+1)) >= room/10 })
		if names = namesTo(entries, depth); slices.ContainsFunc(entries, func(e entry) bool { return e.depth > depth }) {
			remark = fmt.Sprintf("[listed to depth %d; there are %d files in all]\n", depth, len(entries))
		}
	}
	return show(compress.Input{Text: strings.Join(names, "\n") + "\n", Kind: router.Listing}) + remark + k.remarks(), nil
}

// namesTo names the entries down to depth, and the folders there that hold the others.
// Folders come first, as a sample keeps the first names.
func namesTo(entries []entry, depth int) []string {
	var folders, files []string
	for _, e := range entries {
		name := e.shown
		for range e.depth - depth {
			name = name[:strings.LastIndexByte(name, '/')]
		}
		if e.IsDir() || e.depth > depth {
			folders = append(folders, oneLine(name+"/"))
		} else {
			files = append(files, oneLine(name))
		}
	}
	return append(slices.Compact(folders), files...)
}

// oneLine quotes a path that would otherwise pass for several lines.
func oneLine(path string) string {
	if strings.ContainsFunc(path, unicode.IsControl) {
		return strconv.Quote(path)
	}
	return path
}
