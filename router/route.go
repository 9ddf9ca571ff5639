package router

import (
	"fmt"
	"slices"
	"strings"
)

// A Kind is a kind of content.
type Kind string

// The kinds. Source includes configuration. Text of no known form is a Log, with low confidence.
const (
	Source      Kind = "source"
	Diff        Kind = "diff"
	Log         Kind = "log"
	Test        Kind = "test"
	Diagnostics Kind = "diagnostics"
	Trace       Kind = "trace"
	JSON        Kind = "json"
	Table       Kind = "table"
	Search      Kind = "search"
	Listing     Kind = "listing"
	Prose       Kind = "prose"
	Binary      Kind = "binary"
)

// Kinds returns every kind.
func Kinds() []Kind {
	return []Kind{Source, Diff, Log, Test, Diagnostics, Trace, JSON, Table, Search, Listing, Prose, Binary}
}

// UnmarshalText accepts the name of a kind, in any letter case.
func (k *Kind) UnmarshalText(text []byte) error { return parse(k, "kind", text, Kinds()) }

// A Mode says how much a view may leave out.
type Mode string

// The modes, from the most careful.
const (
	// Lossless only changes layout, and points to text already seen.
	Lossless Mode = "lossless"
	// Safe also drops known noise, and cuts no further than the budget demands.
	Safe Mode = "safe"
	// Auto lets the router pick. Where it sees no risk, text past the budget is cut to three quarters of it.
	Auto Mode = "auto"
	// Aggressive cuts text past the budget to half of it, drops context and prunes prose.
	Aggressive Mode = "aggressive"
)

// Modes returns every mode.
func Modes() []Mode { return []Mode{Lossless, Safe, Auto, Aggressive} }

// UnmarshalText accepts the name of a mode, in any letter case.
func (m *Mode) UnmarshalText(text []byte) error { return parse(m, "mode", text, Modes()) }

func parse[T ~string](into *T, what string, text []byte, valid []T) error {
	value := T(strings.ToLower(string(text)))
	if !slices.Contains(valid, value) {
		return fmt.Errorf("unknown %s %q: want one of %v", what, text, valid)
	}
	*into = value
	return nil
}

// A Risk is a reason to shorten text with more care.
type Risk string

// The risks.
const (
	Errors      Risk = "errors"
	StackTraces Risk = "stack traces"
	Migrations  Risk = "migrations"
	Secrets     Risk = "secrets"
)

// A Hint is what the caller knows about a text. Every field is optional.
type Hint struct {
	Command string // the shell command that printed the text
	Path    string // the file that the text was read from
	Failed  bool   // the command exited with a failure
	Kind    Kind   // taken as given, in place of the router's own finding
	Likely  Kind   // what the command usually prints: taken when the content is unclear, or only looks like source
}

// A Route is the router's finding.
type Route struct {
	Kind       Kind    `json:"kind"`
	Confidence float64 `json:"confidence"` // from 0 to 1; a score, not a probability
	Reason     string  `json:"reason"`
	Risks      []Risk  `json:"risks,omitempty"`
	Mode       Mode    `json:"mode"`
	// File says that the text is a data or log file being read. While it fits the budget it is shown exactly.
	File bool `json:"file,omitempty"`
}

// Below this confidence the mode is Safe.
const confident = 0.6

// Classify routes text. It reads a sample of bounded size, so its cost does not grow with the text.
func Classify(text string, hint Hint) Route {
	lines := sample(text)
	route := findKind(text, lines, hint)
	route.Risks = risks(route.Kind, lines, hint.Failed)
	switch {
	case route.Kind == Source || route.Kind == Binary:
		route.Mode = Lossless
	case route.Confidence < confident || len(route.Risks) > 0:
		route.Mode = Safe
	default:
		route.Mode = Auto
	}
	return route
}

func findKind(text string, lines []string, hint Hint) Route {
	if hint.Kind != "" {
		return Route{Kind: hint.Kind, Confidence: 1, Reason: "the caller named the kind"}
	}
	if isBinary(text) {
		return Route{Kind: Binary, Confidence: 0.95, Reason: "holds control characters or is not UTF-8"}
	}
	var route Route
	parsed := parseHint(hint)
	if len(parsed.files) == 0 || fileKind(parsed.files[0]) != Source { // else the name decides
		route = classifyContent(text, lines)
	}
	return asPacked(applyHint(route, lines, parsed), text, parsed)
}
