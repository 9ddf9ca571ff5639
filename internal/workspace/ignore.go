package workspace

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-pkgs/gitignore"
)

const (
	maxIgnoreBytes = 1 << 20
	// maxIgnoreLine bounds the matcher's time, which grows with the square of a pattern's brackets.
	maxIgnoreLine = 1024
)

// rules are the .gitignore files from the folder top down to where a walk is.
type rules struct {
	fs      fs.FS
	top     string
	matcher *gitignore.Matcher
}

// ignoreRules starts at the top of start's repository. In a folder that is itself ignored, or in no repository, it starts there.
func ignoreRules(ctx context.Context, start place) rules {
	var above []string
	for dir := start.name; !slices.Contains(above, "."); dir = path.Dir(dir) {
		above = append(above, dir)
		if _, err := fs.Stat(start.fs, path.Join(dir, ".git")); err != nil {
			continue
		}
		r := rules{start.fs, dir, gitignore.New("")}
		global := globalExcludes(ctx, filepath.Join(start.whole, strings.Repeat("../", len(above)-1)))
		r.add(os.DirFS(filepath.Dir(global)), filepath.Base(global), dir)
		r.add(r.fs, path.Join(dir, ".git/info/exclude"), dir)
		for _, dir := range slices.Backward(above) {
			r.enter(dir)
		}
		if dir == start.name || !r.excludes(start.name, true) {
			return r
		}
		break
	}
	r := rules{start.fs, start.name, gitignore.New("")}
	r.enter(start.name)
	return r
}

func (r rules) enter(dir string) { r.add(r.fs, path.Join(dir, ".gitignore"), dir) }

func (r rules) add(from fs.FS, file, dir string) {
	if text, err := readFile(from, file, maxIgnoreBytes); err == nil {
		var patterns []byte
		for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
			if len(line) <= maxIgnoreLine {
				patterns = append(patterns, line...)
			}
		}
		r.matcher.AddPatterns(patterns, relative(r.top, dir))
	}
}

func (r rules) excludes(name string, isDir bool) bool {
	return r.matcher.MatchPath(relative(r.top, name), isDir)
}

// globalExcludes returns the file that git reads for the repository at top. Git itself is asked, since its settings can include others.
func globalExcludes(ctx context.Context, top string) string {
	set, err := exec.CommandContext(ctx, "git", "-C", top, "config", "--path", "--get", "core.excludesFile").Output()
	if err != nil {
		home, _ := os.UserHomeDir()
		return filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "git", "ignore")
	}
	file := strings.TrimSuffix(string(set), "\n")
	if !filepath.IsAbs(file) {
		return filepath.Join(top, file)
	}
	return file
}
