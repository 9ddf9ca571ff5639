package jsonspan

import (
	"strings"

	"github.com/tidwall/gjson"
)

// maxValidDepth is encoding/json's limit.
const maxValidDepth = 10_000

// Valid reports whether text is one JSON value that nests no deeper than encoding/json allows.
// gjson's own check recurses without limit, and no program recovers from a stack overflow.
func Valid(text string) bool {
	depth := 0
	for i := 0; i < len(text) && len(text) > maxValidDepth; i++ {
		switch text[i] {
		case '"':
			i = ClosingQuote(text, i)
		case '}', ']':
			depth--
		case '{', '[':
			if depth++; depth > maxValidDepth {
				return false
			}
		}
	}
	return gjson.Valid(text)
}

// ClosingQuote returns where the string that opens at text[i] closes, or else len(text).
func ClosingQuote(text string, i int) int {
	for {
		n := strings.IndexByte(text[i+1:], '"')
		if n < 0 {
			return len(text)
		}
		i += 1 + n
		escaped := false
		for at := i - 1; text[at] == '\\'; at-- {
			escaped = !escaped
		}
		if !escaped {
			return i
		}
	}
}
