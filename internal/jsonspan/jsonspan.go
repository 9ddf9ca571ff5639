// Package jsonspan finds the JSON in a command's output, so that a view and
// the selector that expands it number the same values. It also bounds the depth
// of JSON and the growth of a path, which gjson does not.
package jsonspan

import (
	"strings"

	"github.com/tidwall/gjson"
)

// MaxDepth is how deeply a value may nest. A deeper one is only text.
const MaxDepth = 100

// Text may follow a value on its line only if the value is this long: "[1] 4242" is not JSON.
const minBeforeText = 200

// A Span is the object or array text[Start:End].
type Span struct{ Start, End int }

// Find returns the valid objects and arrays that start a line or follow one
// another. It does not look inside a malformed or cut-off value.
func Find(text string) []Span {
	var spans []Span
	for at := len(text) - len(strings.TrimLeft(text, "\ufeff \t")); at < len(text); {
		if text[at] == '{' || text[at] == '[' {
			size, closed := extent(text[at:])
			span := Span{at, at + size}
			rest := strings.TrimLeft(text[span.End:], " \t\r")
			at = len(text) - len(rest)
			alone := rest == "" || rest[0] == '\n' || rest[0] == '{'
			if closed && (alone || size >= minBeforeText && rest[0] != ',') && gjson.Valid(text[span.Start:span.End]) {
				spans = append(spans, span)
				continue
			}
		}
		end := strings.IndexByte(text[at:], '\n')
		if end < 0 {
			break
		}
		at += end + 1
	}
	return spans
}

// extent returns where the bracket that starts text closes, or where it is clear that it will not.
func extent(text string) (size int, closed bool) {
	depth, deepest := 0, 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '{', '[':
			depth++
			deepest = max(deepest, depth)
		case '}', ']':
			if depth--; depth == 0 {
				return i + 1, deepest <= MaxDepth
			}
		case '"':
			for i++; i < len(text) && text[i] != '"'; i++ {
				if text[i] == '\n' {
					return i, false
				}
				if text[i] == '\\' && i+1 < len(text) && text[i+1] != '\n' {
					i++
				}
			}
		case '\n':
			if strings.HasPrefix(text[i+1:], "{") && !expectsValue(text[:i]) {
				return i, false
			}
		}
	}
	return len(text), false
}

func expectsValue(text string) bool {
	text = strings.TrimRight(text, " \t\r\n")
	return strings.IndexByte(",:[", text[len(text)-1]) >= 0
}
