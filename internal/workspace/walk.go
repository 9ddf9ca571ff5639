package workspace

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/wring/wring/compress/view"
)

const (
	maxEntries     = 500_000
	maxGlobBytes   = 4096
	maxGlobChoices = 100_000
)

// A Filter narrows the files under a folder.
type Filter struct {
	Glob    string // such as "*.go", for names, or "src/**/*.{ts,tsx}", for paths from that folder
	Ignored bool   // also the files that .gitignore excludes
}

// An entry is a file or a folder that a walk has reached.
type entry struct {
	fs.DirEntry
	fs    fs.FS
	name  string // in fs
	shown string // as the caller would write it
	depth int    // 1 for what stands in the folder that the walk started in
}

// A walk counts what it could not visit.
type walk struct {
	Filter
	entries, unreadable int
}

// visit calls each for what is under start, in order of name. It follows no links below start.
// each may return fs.SkipDir or fs.SkipAll.
func (k *walk) visit(ctx context.Context, w *Workspace, start string, each func(entry) error) error {
	if err := checkGlob(k.Glob); err != nil {
		return err
	}
	p, err := w.locate(start)
	if err != nil {
		return err
	}
	if !p.info.IsDir() {
		return each(entry{fs.FileInfoToDirEntry(p.info), p.fs, p.name, start, 0})
	}
	var ignore rules
	if !k.Ignored {
		ignore = ignoreRules(ctx, p)
	}
	return fs.WalkDir(p.fs, p.name, func(name string, d fs.DirEntry, err error) error {
		below := relative(p.name, name)
		switch k.entries++; {
		case ctx.Err() != nil || name == p.name && err != nil:
			return named(start, cmp.Or(ctx.Err(), err))
		case k.entries > maxEntries:
			return fs.SkipAll
		case err != nil:
			k.unreadable++
			return nil
		case name == p.name:
			return nil
		case d.Name() == ".git" || !k.Ignored && ignore.excludes(name, d.IsDir()):
			if d.IsDir() {
				return fs.SkipDir
			}
			return nil
		case d.IsDir():
			if !k.Ignored {
				ignore.enter(name)
			}
		case !k.matches(below, path.Join(filepath.ToSlash(start), below)):
			return nil
		}
		return each(entry{d, p.fs, name, path.Join(filepath.ToSlash(start), below), strings.Count(below, "/") + 1})
	})
}

// checkGlob bounds the work of the matcher, which tries each combination of the choices in braces.
func checkGlob(glob string) error {
	if len(glob) > maxGlobBytes {
		return fmt.Errorf("a glob may have %d bytes", maxGlobBytes)
	}
	if !doublestar.ValidatePattern(glob) {
		return fmt.Errorf("glob %q is malformed", glob)
	}
	choices := 1
	for group := range strings.SplitSeq(glob, "{") {
		if choices *= 1 + strings.Count(group, ","); choices > maxGlobChoices {
			return fmt.Errorf("the braces of a glob may give %d combinations", maxGlobChoices)
		}
	}
	return nil
}

func (f Filter) matches(below, shown string) bool {
	if !strings.Contains(f.Glob, "/") {
		below = path.Base(below)
	}
	return f.Glob == "" || doublestar.MatchUnvalidated(f.Glob, below) || doublestar.MatchUnvalidated(f.Glob, shown)
}

// remarks states what the walk missed.
func (k *walk) remarks() (text string) {
	if k.entries > maxEntries {
		text = fmt.Sprintf("[stopped after %d files and folders]\n", maxEntries)
	}
	if k.unreadable > 0 {
		text += fmt.Sprintf("[skipped %s: unreadable, too large or UTF-16]\n", view.Omission{What: "paths", Count: k.unreadable})
	}
	return text
}

func relative(dir, name string) string {
	if name == dir {
		return ""
	}
	if dir == "." {
		return name
	}
	return name[len(dir)+1:]
}
