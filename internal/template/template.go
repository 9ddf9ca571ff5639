// Package template splits a line into its fixed text and the fields that vary
// from one occurrence to the next: times, ids and numbers.
package template

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"strings"
)

// A Kind says what a field holds.
type Kind uint8

// The kinds of field.
const (
	Number   Kind = iota // 42, 0.5
	Duration             // a number before a unit of time
	Time                 // 2027-01-02T10:00:00, 10:00:00.123
	ID                   // hashes, UUIDs, addresses, dotted versions
)

// A Field is the variable part line[Start:End].
type Field struct {
	Start, End int
	Kind       Kind
}

// Hole stands for a field in a template.
const Hole = '\x00'

// A Scanner reuses its buffers from line to line. The zero value is ready.
type Scanner struct {
	fields []Field
	text   []byte
}

// Scan returns line's template, with a Hole for each field and one space for
// each run of blanks, and its fields. Both are valid until the next call.
func (s *Scanner) Scan(line string) ([]byte, []Field) {
	fields := s.Fields(line)
	s.text = s.text[:0]
	at := 0
	for _, f := range fields {
		s.text = append(append(s.text, line[at:f.Start]...), Hole)
		at = f.End
	}
	s.text = append(s.text, line[at:]...)
	return squeeze(s.text), fields
}

// Fields returns line's fields, valid until the next call.
func (s *Scanner) Fields(line string) []Field {
	s.fields = s.fields[:0]
	for i := nextDigit(line, 0); i < len(line); i = nextDigit(line, i) {
		start, end := i, i
		for start > 0 && isAlnum(line[start-1]) {
			start--
		}
		for end < len(line) && isDigit(line[end]) {
			end++
		}
		digitsEnd := end
		for end < len(line) && isAlnum(line[end]) {
			end++
		}
		switch {
		case digitsEnd == end && start == i:
			s.add(line, Field{start, end, Number})
		case isID(line[start:end]) || isUUIDPart(line, start, end):
			s.add(line, Field{start, end, ID})
		default:
			s.addDigitRuns(line, i, end)
		}
		i = end
	}
	return s.fields
}

func (s *Scanner) addDigitRuns(line string, from, to int) {
	for i := from; i < to; i++ {
		start := i
		for i < to && isDigit(line[i]) {
			i++
		}
		if i > start {
			s.add(line, Field{start, i, Number})
		}
	}
}

// add appends f, or joins it to the field before when one separator stands between.
func (s *Scanner) add(line string, f Field) {
	if f.Kind == Number && hasTimeUnit(line[f.End:]) {
		f.Kind = Duration
	}
	n := len(s.fields)
	if n == 0 || s.fields[n-1].End+1 != f.Start {
		s.fields = append(s.fields, f)
		return
	}
	last := &s.fields[n-1]
	switch sep := line[last.End]; {
	case sep == ',' && last.Kind == Time:
	case sep != '.' && sep != ':' && sep != '-' && sep != '/' && sep != 'T':
		s.fields = append(s.fields, f)
		return
	case last.Kind == Time:
	case last.Kind == ID || f.Kind == ID:
		last.Kind = ID
	case sep == '.' && !strings.Contains(line[last.Start:last.End], "."):
		last.Kind = f.Kind
	case isClockOrDate(line[last.Start:], sep):
		last.Kind = Time
	case sep == '.':
		last.Kind = ID
	default:
		s.fields = append(s.fields, f)
		return
	}
	last.End = f.End
}

func isClockOrDate(s string, sep byte) bool {
	if sep == ':' {
		return Fits(s, "00:00:00") || Fits(s, "0:00:00") || Fits(s, "0000:00:00:00")
	}
	return Fits(s, "0000-00-00") || Fits(s, "0000/00/00")
}

// Fits reports whether s starts like pattern, in which 0 stands for any digit.
func Fits(s, pattern string) bool {
	if len(s) < len(pattern) {
		return false
	}
	for i := range len(pattern) {
		if pattern[i] == '0' && !isDigit(s[i]) || pattern[i] != '0' && s[i] != pattern[i] {
			return false
		}
	}
	return true
}

func hasTimeUnit(s string) bool {
	if s != "" && s[0] == ' ' {
		s = s[1:]
	}
	if s == "" || s[0] < 'm' {
		return false
	}
	n := 0
	for n < len(s) && n < 8 && (isAlnum(s[n]) && !isDigit(s[n]) || s[n] >= 0x80) {
		n++
	}
	switch s[:n] {
	case "s", "ms", "us", "µs", "ns", "sec", "secs", "seconds":
		return true
	}
	return false
}

// isID reports whether word, which mixes digits and letters, was made by a machine.
func isID(word string) bool {
	if strings.HasPrefix(word, "0x") || len(word) >= 7 && IsHex(word) {
		return true
	}
	changes := 0
	for i := 1; i < len(word); i++ {
		if isDigit(word[i]) != isDigit(word[i-1]) {
			changes++
		}
	}
	return len(word) >= 8 && changes >= 4
}

func isUUIDPart(line string, start, end int) bool {
	return end-start == 4 && start > 0 && line[start-1] == '-' && end < len(line) && line[end] == '-' && IsHex(line[start:end])
}

// IsHex reports whether word holds only hexadecimal digits.
func IsHex(word string) bool {
	for i := range len(word) {
		if c := word[i]; !isDigit(c) && (c|0x20)-'a' > 5 {
			return false
		}
	}
	return true
}

// squeeze shortens each run of spaces in text to one, in place.
func squeeze(text []byte) []byte {
	end := 0
	for rest := text; ; {
		i := bytes.Index(rest, []byte("  "))
		if i < 0 {
			return text[:end+copy(text[end:], rest)]
		}
		end += copy(text[end:], rest[:i+1])
		for rest = rest[i+2:]; len(rest) > 0 && rest[0] == ' '; {
			rest = rest[1:]
		}
	}
}

// digitsIn returns a word with the high bit set in each byte in which word has a digit.
func digitsIn(word uint64) uint64 {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	word ^= '0' * ones
	return ^(word&^highs + (0x80-10)*ones | word) & highs
}

// nextDigit returns the index of the first digit in s from i on, or len(s). It tests eight bytes at a time.
func nextDigit(s string, i int) int {
	for ; i+8 <= len(s); i += 8 {
		if digits := digitsIn(binary.LittleEndian.Uint64([]byte(s[i : i+8]))); digits != 0 {
			return i + bits.TrailingZeros64(digits)/8
		}
	}
	for i < len(s) && !isDigit(s[i]) {
		i++
	}
	return i
}

// AppendSkeleton appends line with 0 for each digit, but 1 for the 0 of "0x". That is much quicker than
// a scan, and lines of one skeleton have the same template and the same fields.
func AppendSkeleton(dst []byte, line string) []byte {
	dst = append(dst, line...)
	rest := dst[len(dst)-len(line):]
	for ; len(rest) >= 8; rest = rest[8:] {
		word := binary.LittleEndian.Uint64(rest)
		binary.LittleEndian.PutUint64(rest, word&^(digitsIn(word)>>7*0x0f))
	}
	for i, c := range rest {
		if isDigit(c) {
			rest[i] = '0'
		}
	}
	for i := strings.IndexByte(line, 'x'); i >= 0; i = strings.IndexByte(line, 'x') {
		if i > 0 && line[i-1] == '0' {
			dst[len(dst)-len(line)+i-1] = '1'
		}
		line = line[i+1:]
	}
	return dst
}

func isDigit(c byte) bool { return c-'0' < 10 }
func isAlnum(c byte) bool { return c-'0' < 10 || (c|0x20)-'a' < 26 }
