package command

import (
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"
)

// FuzzPattern checks that looking for a pattern's literal text first never changes what matches.
func FuzzPattern(f *testing.F) {
	for _, seed := range [][2]string{
		{`ab?c`, "ac"}, {`a|b`, "b"}, {`.+: done`, "x: done"}, {`a(?i)*b`, "B"}, {`\.\.\.x{0}`, "..."}, {`[|]a|b`, "b"}, {` {0}A`, "A"}, {`.*?x`, "ax"}, {`é*x`, "x"},
		{`\d+|x`, "x"}, {`\d+(?i)*x`, "x"}, {`[a[:digit:](]|x`, "x"},
		{`(?:a )?bc: +\d`, "bc: 1"}, {`.\x41b`, "xAb"}, {`.a{0,2}b`, "xb"}, {`.(ab)?c`, "xc"}, {`.ab+?c`, "xabbc"},
	} {
		f.Add(seed[0], seed[1])
	}
	f.Fuzz(func(t *testing.T, expr, line string) {
		if line = strings.TrimSpace(line); checkPattern(expr) != nil || !utf8.ValidString(line) {
			return
		}
		if got, want := newPatterns([]string{expr}, true).match(line), regexp.MustCompile(anchor(expr)).MatchString(line); got != want {
			t.Errorf("%q on %q: %v, want %v", expr, line, got, want)
		}
		if p := newPatterns([]string{expr}, false)[0]; p.regexp().MatchString(line) && !p.mayMatch(line) {
			t.Errorf("%q is not tried on %q", expr, line)
		}
	})
}
