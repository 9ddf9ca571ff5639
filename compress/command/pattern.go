package command

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"

	"github.com/wring/wring/internal/form"
)

// cutGroup names the part of a match that Strip removes, if not all of it.
const cutGroup = "cut"

// A pattern is a regular expression that is compiled only once a line holds its literal text.
type pattern struct {
	prefix   string                // the line has to start with this
	inner    string                // and to hold this
	indented bool                  // it spells out the line's indentation
	regexp   func() *regexp.Regexp // nil if prefix is all of it
}

type patterns []pattern

func checkPattern(expr string) error {
	_, err := syntax.Parse(expr, syntax.Perl)
	if err == nil {
		_, err = syntax.Parse(anchor(expr), syntax.Perl)
	}
	return err
}

func anchor(expr string) string { return "^(?:" + expr + ")" }

// newPatterns prepares valid expressions to match at the start of a line or, if not anchored, anywhere in it.
func newPatterns(exprs []string, anchored bool) patterns {
	all := make(patterns, len(exprs))
	for i, expr := range exprs {
		rest := strings.TrimPrefix(expr, "^")
		texts, whole := literals(rest)
		p := pattern{indented: strings.HasPrefix(rest, " ")}
		if anchored || rest != expr {
			p.prefix, texts[0] = texts[0], ""
		}
		if p.inner = slices.MaxFunc(texts, func(a, b string) int { return len(a) - len(b) }); !whole || !anchored {
			if anchored {
				expr = anchor(expr)
			}
			p.regexp = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
		}
		all[i] = p
	}
	return all
}

func (p *pattern) mayMatch(line string) bool {
	return strings.HasPrefix(line, p.prefix) && (p.inner == "" || strings.Contains(line, p.inner))
}

// match reports whether an anchored pattern matches line.
func (ps patterns) match(line string) bool {
	text := line[form.Indent(line):]
	for i := range ps {
		p, s := &ps[i], text
		if p.indented {
			s = line
		}
		if p.mayMatch(s) && (p.regexp == nil || p.regexp().MatchString(s)) {
			return true
		}
	}
	return false
}

// remove returns line without the unanchored patterns' matches.
func (ps patterns) remove(line string) string {
	for _, p := range ps {
		if !p.mayMatch(line) {
			continue
		}
		var b strings.Builder
		at, group := 0, 2*max(0, p.regexp().SubexpIndex(cutGroup))
		for _, m := range p.regexp().FindAllStringSubmatchIndex(line, -1) {
			if m[group] >= 0 {
				b.WriteString(line[at:m[group]])
				at = m[group+1]
			}
		}
		line = b.String() + line[at:]
	}
	return line
}
