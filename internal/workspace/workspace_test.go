package workspace

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/wring/wring/cache"
	"github.com/wring/wring/compress"
	"github.com/wring/wring/internal/seeded"
)

func asItIs(in compress.Input) string { return in.Text }

func open(t *testing.T, dir string) *Workspace {
	w, err := Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { w.Close() })
	return w
}

func TestRangesAndPagesAddUpToTheFile(t *testing.T) {
	dir := t.TempDir()
	w := open(t, dir)
	seeded.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(`([a é\t]{0,6}\r?\n){1,20}x?`).Draw(t, "text")
		if err := os.WriteFile(filepath.Join(dir, "f"), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		var got string
		for len(got) < len(text) {
			from := strings.Count(got, "\n") + 1
			request := Read{Path: "f", Lines: cache.Range{From: from, To: from + rapid.IntRange(0, 9).Draw(t, "more")}, PageBytes: 20}
			if _, err := w.Read(request, func(in compress.Input) string {
				if got += in.Text; in.Line != from || len(in.Text) > 20 {
					t.Fatalf("%+v", in)
				}
				return ""
			}); err != nil {
				t.Fatal(err)
			}
		}
		if got != text {
			t.Fatalf("%q", got)
		}
	})
}

func TestLinks(t *testing.T) {
	dir, outside := t.TempDir(), t.TempDir()
	err := errors.Join(
		os.WriteFile(filepath.Join(dir, "in"), []byte("text"), 0o600), os.WriteFile(filepath.Join(outside, "out"), []byte("in"), 0o600),
		os.Symlink(filepath.Join(dir, "in"), filepath.Join(dir, "absolute")), os.Symlink(".", filepath.Join(dir, "loop")),
		os.Symlink(filepath.Join(outside, "out"), filepath.Join(dir, ".gitignore")), os.Symlink(dir, filepath.Join(outside, "root")))
	if err != nil {
		t.Skip("no symbolic links:", err)
	}
	w := open(t, filepath.Join(outside, "root"))
	for _, path := range []string{"absolute", "loop/in", filepath.Join(outside, "root", "in"), filepath.Join(dir, "in")} {
		if text, err := w.Text(path); text != "text" {
			t.Error(path, err)
		}
	}
	if _, err := w.Text(".gitignore"); !errors.Is(err, ErrOutside) {
		t.Error(err)
	}
	if text, err := w.Tree(t.Context(), Tree{}, asItIs); text != ".gitignore\nabsolute\nin\nloop\n" {
		t.Error(text, err)
	}
}

func TestLargeTreeNamesEveryOuterFolder(t *testing.T) {
	dir := t.TempDir()
	for _, a := range "abcd" {
		for _, b := range "abcd" {
			folder := filepath.Join(dir, string(a), string(b))
			if err := errors.Join(os.MkdirAll(folder, 0o700), os.WriteFile(filepath.Join(folder, "f"), nil, 0o600)); err != nil {
				t.Fatal(err)
			}
		}
	}
	if text, err := open(t, dir).Tree(t.Context(), Tree{Budget: 40}, asItIs); text != "a/\nb/\nc/\nd/\n[listed to depth 1; there are 16 files in all]\n" {
		t.Error(text, err)
	}
}

func TestPatternsThatWouldTakeTooLong(t *testing.T) {
	dir := t.TempDir()
	ignore := "*[" + strings.Repeat("[:", 400_000) + "\n.gitignore\n"
	if err := errors.Join(os.WriteFile(filepath.Join(dir, ".gitignore"), []byte(ignore), 0o600), os.WriteFile(filepath.Join(dir, "a.go"), nil, 0o600)); err != nil {
		t.Fatal(err)
	}
	for glob, want := range map[string]string{
		strings.Repeat("{,}", 40): "combinations", strings.Repeat("{", 5000): "bytes", "{a,b}.{c,go}": "a.go\n",
	} {
		if text, err := open(t, dir).Tree(t.Context(), Tree{Filter: Filter{Glob: glob}}, asItIs); text != want && (err == nil || !strings.Contains(err.Error(), want)) {
			t.Errorf("%.20s: %q, %v", glob, text, err)
		}
	}
}
