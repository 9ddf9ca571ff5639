package compress

import (
	"slices"
	"strings"

	"github.com/wring/wring/cache"
	"github.com/wring/wring/internal/form"
	"github.com/wring/wring/internal/shell"
)

// isRecovered reports whether in came from expanding a ref, or is a view already.
func (in Input) isRecovered() bool {
	return strings.HasSuffix(in.Tool, ExpandToolName) || endsAsView(in.Text) ||
		strings.Contains(strings.ToLower(in.Command), "wring") && slices.ContainsFunc(shell.Parse(in.Command), printsView)
}

func printsView(call shell.Call) bool {
	return call.Program == "wring" && len(call.Args) > 0 && slices.Contains([]string{"expand", "compress", "run", "read", "find", "tree", "recall", "resume"}, call.Args[0]) ||
		slices.ContainsFunc(call.Filters, printsView)
}

// endsAsView recognises what a hook or another engine has shortened, by the ref near its end.
func endsAsView(text string) bool {
	const largestView, mostLinesAfter = 256 << 10, 4 // a warning or the host's own lines may follow
	if len(text) > largestView {
		return false
	}
	text = strings.TrimRight(text, "\r\n")
	for range mostLinesAfter + 1 {
		start := strings.LastIndexByte(text, '\n') + 1
		if ref, ok := form.CutRef(text[start:]); ok {
			if _, err := cache.ParseRef(ref); err == nil {
				return true
			}
		}
		text = text[:max(0, start-1)]
	}
	return false
}
