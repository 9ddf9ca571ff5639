// Package form recognises the forms that single lines of tool output take, so
// that the router, the verifier and the views agree on them.
package form

import (
	"strings"
	"unicode"

	"github.com/wring/wring/internal/template"
)

// Trim returns line without blanks at either end.
func Trim(line string) string { return strings.TrimSpace(line) }

// Indent returns the width in bytes of line's leading blanks.
func Indent(line string) int {
	i := 0
	for i < len(line) && (line[i] == ' ' || line[i] == '\t') {
		i++
	}
	return i
}

// IsBlank reports whether line holds only blanks.
func IsBlank(line string) bool { return Indent(line) == len(line) }

// Squeeze returns s with each run of blanks as one space, and none at the ends.
func Squeeze(s string) string { return strings.Join(strings.Fields(s), " ") }

// HasPrefix reports whether s starts with any of the prefixes, none of which may be empty.
func HasPrefix(s string, prefixes ...string) bool {
	for _, p := range prefixes {
		if len(s) >= len(p) && s[0] == p[0] && s[:len(p)] == p {
			return true
		}
	}
	return false
}

// HasSuffix reports whether s ends with any of the suffixes, none of which may be empty.
func HasSuffix(s string, suffixes ...string) bool {
	for _, p := range suffixes {
		if len(s) >= len(p) && s[len(s)-1] == p[len(p)-1] && s[len(s)-len(p):] == p {
			return true
		}
	}
	return false
}

// Contains reports whether s holds any of the parts.
func Contains(s string, parts ...string) bool {
	for _, p := range parts {
		if strings.Contains(s, p) {
			return true
		}
	}
	return false
}

// Only reports whether s is not empty and is made of the given characters.
func Only(s, chars string) bool { return s != "" && strings.TrimLeft(s, chars) == "" }

// Digits returns how many digits s starts with.
func Digits(s string) int {
	i := 0
	for i < len(s) && s[i]-'0' < 10 {
		i++
	}
	return i
}

// IsNumber reports whether s is a run of digits.
func IsNumber(s string) bool { return s != "" && Digits(s) == len(s) }

// IsLetter reports whether c is an ASCII letter.
func IsLetter(c byte) bool { return (c|0x20)-'a' < 26 }

// IsLog reports whether line starts like an event in a log: with a time or a level near its start.
func IsLog(line string) bool {
	if Indent(line) > 2 {
		return false
	}
	head := line[:min(len(line), 56)]
	quoted := false
	for i, c := range []byte(head) {
		switch c {
		case ':':
			if i >= 2 && len(line) >= i+6 && line[i+3] == ':' && template.Fits(line[i-2:], "00:00:00") {
				return !quoted
			}
		case '"', '\'', '(':
			quoted = true
		case '/':
			quoted = quoted || i > 0 && head[i-1] == '/'
		}
	}
	word := strings.TrimLeft(head, " [")
	return HasPrefix(word, "INFO", "WARN", "DEBUG", "TRACE", "ERROR", "level=", "time=", "ts=") && !strings.Contains(head, " = ")
}

// Label returns what a tool that merges the output of several programs put before line:
// "web-1  | ", "#6 ", "web:build: " or "[web] ". It is "" if there is none.
func Label(line string) string {
	name, rest, _ := strings.Cut(line[:min(len(line), 100)], " ")
	padded := strings.TrimLeft(rest, " ")
	switch {
	case len(name) < 2 || len(name) == len(line) || len(name) == 100 || Indent(line) > 0:
	case strings.HasPrefix(padded, "| "):
		return line[:len(name)+1+len(rest)-len(padded)+2]
	case name[0] == '#' && IsNumber(name[1:]),
		IsLetter(name[len(name)-2]) && name[len(name)-1] == ':' && strings.Count(name, ":") > 1,
		name[0] == '[' && name[len(name)-1] == ']' && name == strings.ToLower(name):
		return line[:len(name)+1]
	}
	return ""
}

// IsHeading reports whether line names the job, step or file that the lines below it belong to.
func IsHeading(line string) bool {
	if line == "" {
		return false
	}
	switch line[0] {
	case '#':
		return HasPrefix(line, "##[group]", "##[section]", "## ", "### ") || HasPrefix(line[1+Digits(line[1:]):], " [")
	case '[':
		return HasPrefix(line, "[step] ", "[Pipeline] { (", "[INFO] --- ")
	case '=', '-', '*':
		return HasPrefix(line, "==", "--- ", "*** ") && len(line) < 120 && strings.ContainsFunc(line, unicode.IsLetter) && !IsPass(line) && !IsTestStart(line) && !IsTestFailure(line)
	}
	return Digits(line[:1]) == 0 && HasPrefix(line, "::group::", "section_start:", "> Task ", "Step ", "Job ", "job ", "~~~ ", "$ ")
}

// CutRef returns what stands in the place of a ref, if line is like the last one of a view.
func CutRef(line string) (ref string, ok bool) {
	marker, closed := strings.CutSuffix(line, "]")
	space := strings.LastIndexByte(marker, ' ') + 1
	if !closed || !HasPrefix(marker, "[") || !HasSuffix(marker[:space], "wring expand ", "wring_expand ") {
		return "", false
	}
	return marker[space:], true
}
