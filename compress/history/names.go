package history

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/wring/wring/internal/form"
)

// newNames returns the names in text that are not in shown. It adds them, and the heads and tails
// that a reader sees in them: "a/b.go" shows "b.go" too.
func newNames(text string, shown map[string]bool) (fresh []string) {
	for name := range names(text) {
		if shown[name] {
			continue
		}
		shown[name], fresh = true, append(fresh, name)
		for i := range len(name) {
			if name[i] == '.' || name[i] == '/' {
				shown[name[:i]], shown[name[i+1:]] = true, true
			}
		}
	}
	return fresh
}

// names yields the paths and compound identifiers in text: the words that a model could not guess.
func names(text string) iter.Seq[string] {
	const shortest, longest = 5, 160
	return func(yield func(string) bool) {
		for word := range strings.FieldsFuncSeq(text, endsName) {
			if len(word) < shortest {
				continue
			}
			word = strings.TrimLeft(strings.TrimRight(word, "./-"), "-")
			if shortest <= len(word) && len(word) <= longest && isName(word) && !yield(word) {
				return
			}
		}
	}
}

func endsName(r rune) bool {
	if r >= utf8.RuneSelf {
		return !unicode.IsLetter(r)
	}
	return !form.IsLetter(byte(r)) && !isDigit(byte(r)) && r != '_' && r != '.' && r != '/' && r != '-'
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// isName wants parts that are joined, and rules out numbers and hashes.
func isName(word string) bool {
	const mixesInHash = 4
	digits, mixes, joined := 0, 0, false
	for i := 1; i < len(word); i++ {
		before, c := word[i-1], word[i]
		switch {
		case isDigit(c):
			digits++
		case c == '_', c == '.', c == '/', 'a' <= before && before <= 'z' && 'A' <= c && c <= 'Z':
			joined = true
		case isDigit(before) && form.IsLetter(c):
			mixes++
		}
	}
	return joined && mixes < mixesInHash && (2*digits < len(word) && !isDigit(word[0]) || 4*digits < len(word) || strings.Contains(word, "/"))
}
