package hook

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"strings"

	"github.com/wring/wring/cache"
	"github.com/wring/wring/internal/form"
)

// checkWrite notes a whole file in the window, and returns a notice if the write adds one of our markers.
func (c *call) checkWrite(ctx context.Context) (notice string) {
	w := c.write
	if w.whole && c.reach > 0 {
		_ = c.engine(ctx, 0).NoteWritten(ctx, c.scope, w.path, w.text) // at worst it is sent again
	}
	var gap *regexp.Regexp // these markers name no ref
	for line := range strings.Lines(w.text) {
		if line = strings.TrimSpace(line); !isBracketed(line) {
			continue
		}
		if gap == nil {
			gap = regexp.MustCompile(`^\[((lines? \d+(-\d+)?|\d+ lines?) (omitted|as in .+)|ran again; .+|same as .+ except)\]$`)
		}
		if (gap.MatchString(line) || c.liveRef(ctx, line) != "") && !strings.Contains(w.old, line) {
			return fmt.Sprintf("[wring: %s now holds the line %q. That is a marker from a shortened view; the text that it stands for was not written.]", cmp.Or(w.path, "the file"), line)
		}
	}
	return ""
}

func isBracketed(line string) bool {
	return strings.HasPrefix(line, "[") && strings.HasSuffix(line, "]")
}

// liveRef returns the ref that line names, if it is the last one of a view whose original is still stored.
func (c *call) liveRef(ctx context.Context, line string) cache.Ref {
	id, _ := form.CutRef(line)
	ref, err := cache.ParseRef(id)
	if err != nil {
		return ""
	}
	if _, err = c.Store.Get(ctx, ref); err != nil {
		return ""
	}
	return ref
}

// patchWrite returns the lines that a patch adds and removes.
func patchWrite(patch string) write {
	var added, removed strings.Builder
	for line := range strings.Lines(patch) {
		switch line[0] {
		case '+':
			added.WriteString(line[1:])
		case '-':
			removed.WriteString(line[1:])
		}
	}
	return write{text: added.String(), old: removed.String()}
}
