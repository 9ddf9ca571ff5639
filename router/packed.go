package router

import (
	"slices"
	"strings"

	"github.com/wring/wring/internal/packed"
)

const packedReason = "a repository packed into one text"

// Packed reports whether the text is many files packed into one, as by repomix or gitingest.
// It is a Listing of them past the budget, and is shown exactly within it.
func (r Route) Packed() bool { return r.Reason == packedReason }

// asPacked leaves alone the files that a command has just read by name, and logs, whose failures an index would hide.
func asPacked(route Route, text string, hint parsedHint) Route {
	const mostlyEvents = 0.8
	if hint.Failed || route.Kind == Log && route.Confidence >= mostlyEvents {
		return route
	}
	files, sources := packed.Files(text), 0
	if files == nil {
		return route
	}
	for _, file := range files {
		if fileKind(file.Path) == Source {
			sources++
		}
	}
	read := hint.files
	if 2*sources <= len(files) || len(read) > 1 || len(read) == 1 && strings.ContainsAny(read[0], "*?{$`") ||
		strings.HasPrefix(text, "==> ") && hint.Command != "" && (len(read) == 0 || slices.ContainsFunc(files, func(f packed.File) bool { return f.Path == read[0] })) {
		return route
	}
	return Route{Kind: Listing, Confidence: 0.95, Reason: packedReason, File: true}
}
