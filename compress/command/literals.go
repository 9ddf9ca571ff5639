package command

import (
	"strings"
	"unicode/utf8"

	"github.com/wring/wring/internal/form"
)

// literals returns texts that every match of expr holds, and whether expr is only the first.
// Every match starts with the first, which may be empty. Parsing expr would cost more than most calls save.
func literals(expr string) (texts []string, whole bool) {
	if hidesSyntax(expr) {
		return []string{""}, false
	}
	var text []byte
	finish := func() { texts, text = append(texts, string(text)), text[:0] }
	depth, inClass := 0, false
	for i := 0; i < len(expr); i++ {
		c, literal := expr[i], false
		switch {
		case c == '\\' && i+1 < len(expr):
			i++
			if c, literal = expr[i], strings.IndexByte(`\.+*?()|[]{}^$-/`, expr[i]) >= 0; !literal && strings.IndexByte("dDsSwWbBt", c) < 0 {
				return []string{""}, false // it may go on, as \x41 and \pL do
			}
		case inClass:
			inClass = c != ']'
		case c == '[':
			inClass = true
		case c == '(':
			depth++
		case c == ')':
			depth--
		case c == '|' && depth == 0:
			return []string{""}, false
		case c == '*' || c == '?' || c == '{':
			_, size := utf8.DecodeLastRune(text)
			text = text[:len(text)-size]
			for c == '{' && i+1 < len(expr) && strings.IndexByte("0123456789,}", expr[i+1]) >= 0 {
				i++
			}
		default:
			literal = strings.IndexByte(".+^$", c) < 0
		}
		if literal && depth == 0 && !inClass {
			text = append(text, c)
		} else if len(text) > 0 || len(texts) == 0 {
			finish()
		}
	}
	finish()
	return texts, len(texts) == 1
}

// hidesSyntax reports whether expr may set flags, or hold brackets that neither open nor close anything.
func hidesSyntax(expr string) bool {
	if form.Contains(expr, "[]", "[^]", "[:", string(utf8.RuneError)) {
		return true
	}
	for _, group, ok := strings.Cut(expr, "(?"); ok; _, group, ok = strings.Cut(group, "(?") {
		if !form.HasPrefix(group, ":", "<", "P") {
			return true
		}
	}
	return false
}
