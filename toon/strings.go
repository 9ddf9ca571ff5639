package toon

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/wring/wring/internal/jsonspan"
)

// Strings and keys travel through this package in one spelling, the "body": what a TOON encoder
// puts between the quotes. A body is also valid between JSON's quotes, and equal strings have
// equal bodies, so most text is compared and copied without ever being unescaped.

// appendBody appends the body of the literal text s.
func appendBody(dst []byte, s string) []byte {
	from := 0
	for i := range len(s) {
		if c := s[i]; c < ' ' || c == '"' || c == '\\' {
			dst = appendBodyRune(append(dst, s[from:i]...), rune(c))
			from = i + 1
		}
	}
	return append(dst, s[from:]...)
}

func appendBodyRune(dst []byte, r rune) []byte {
	const hex = "0123456789abcdef"
	switch {
	case r == '"' || r == '\\':
		return append(dst, '\\', byte(r))
	case r == '\n':
		return append(dst, `\n`...)
	case r == '\r':
		return append(dst, `\r`...)
	case r == '\t':
		return append(dst, `\t`...)
	case r < ' ':
		return append(dst, '\\', 'u', '0', '0', hex[r>>4], hex[r&15])
	}
	return utf8.AppendRune(dst, r)
}

// An unescaper reads the escape that starts s, and returns its character and its length.
type unescaper func(s string) (r rune, size int, err error)

// appendRespelled appends the body of s, which is what stood between a pair of quotes.
func appendRespelled(dst []byte, s string, unescape unescaper) ([]byte, error) {
	for {
		i := strings.IndexByte(s, '\\')
		if i < 0 {
			return appendBody(dst, s), nil
		}
		r, size, err := unescape(s[i:])
		if err != nil {
			return dst, err
		}
		dst = appendBodyRune(appendBody(dst, s[:i]), r)
		s = s[i+size:]
	}
}

func unescapeTOON(s string) (rune, int, error) {
	switch s[1] {
	case '"', '\\':
		return rune(s[1]), 2, nil
	case 'n':
		return '\n', 2, nil
	case 'r':
		return '\r', 2, nil
	case 't':
		return '\t', 2, nil
	case 'u':
		r, ok := codeUnit(s)
		if !ok {
			return 0, 0, errors.New(`\u needs four hex digits`)
		}
		if utf16.IsSurrogate(r) {
			return 0, 0, fmt.Errorf("surrogate escape %s: TOON needs the character itself", s[:6])
		}
		return r, 6, nil
	}
	return 0, 0, fmt.Errorf("unknown escape %.2s", s)
}

func unescapeJSON(s string) (rune, int, error) {
	switch s[1] {
	case '/':
		return '/', 2, nil
	case 'b':
		return '\b', 2, nil
	case 'f':
		return '\f', 2, nil
	}
	high, _ := codeUnit(s)
	if !utf16.IsSurrogate(high) {
		return unescapeTOON(s)
	}
	low, _ := codeUnit(s[6:])
	if r := utf16.DecodeRune(high, low); r != utf8.RuneError {
		return r, 12, nil
	}
	return 0, 0, fmt.Errorf("unpaired surrogate %s is not a character", s[:6])
}

// codeUnit reads the \uXXXX that starts s.
func codeUnit(s string) (rune, bool) {
	if len(s) < 6 || s[:2] != `\u` {
		return 0, false
	}
	unit, err := strconv.ParseUint(s[2:6], 16, 16)
	return rune(unit), err == nil
}

// indexUnquoted returns the index of the first a or b outside quotes, or len(s).
func indexUnquoted(s string, a, b byte) int {
	for i := 0; i < len(s); i++ {
		switch s[i] {
		case a, b:
			return i
		case '"':
			i = jsonspan.ClosingQuote(s, i)
		}
	}
	return len(s)
}

func trimSpaces(s string) string { return strings.Trim(s, " ") }
