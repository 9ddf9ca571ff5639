package jsonspan

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
)

// CheckPath refuses a gjson path whose steps could multiply the JSON again and again, or recurse into JSON of unchecked depth.
func CheckPath(path string) error {
	const longest, mostCommas = 1000, 32
	commas := strings.Count(path, ",")
	if len(path) > longest || commas > mostCommas {
		return fmt.Errorf("a path may have %d bytes and %d commas", longest, mostCommas)
	}
	multipaths, followed := 0, 0
	for i, c := range path {
		if (c == '[' || c == '{') && (i == 0 || !unicode.IsLetter(rune(path[i-1]))) {
			if multipaths++; stepFollows(path[i:]) {
				followed++
			}
		}
	}
	chained, digs := max(min(multipaths-1, followed), 0), strings.Count(path, "@dig")
	switch _, unwrapped, _ := strings.Cut(path, "@fromstr"); {
	case chained+digs+strings.Count(path, "@tostr") > 1:
		return errors.New("a path may have only one @tostr, @dig or multipath of a multipath")
	case digs > 0 && commas > 0:
		return errors.New("a path with @dig may have no comma")
	case strings.Contains(unwrapped, "@"):
		return errors.New("no modifier may follow @fromstr")
	case strings.Contains(path, "@pretty"):
		return errors.New("the result is minified, so @pretty cannot be used")
	case strings.Contains(path, "@group"):
		return errors.New("@group cannot be used; a path such as #.{a,b} pairs fields")
	}
	return nil
}

// stepFollows reports whether path goes on after the multipath that starts it. To gjson, any bracket closes any other.
func stepFollows(path string) bool {
	for i, depth := 0, 0; i < len(path)-1; i++ {
		switch path[i] {
		case '\\':
			i++
		case '"':
			i = ClosingQuote(path, i)
		case '[', '{', '(':
			depth++
		case ']', '}', ')':
			if depth--; depth == 0 {
				return path[i+1] == '|' || path[i+1] == '.'
			}
		}
	}
	return false
}
