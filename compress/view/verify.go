package view

import (
	"fmt"
	"html"
	"slices"
	"strings"
	"unicode"

	"github.com/wring/wring/internal/failure"
	"github.com/wring/wring/internal/form"
	"github.com/wring/wring/internal/template"
	"github.com/wring/wring/router"
)

// A checker verifies the segments that write text.
type checker struct {
	view      *View
	untrusted bool
	written   wordSet // of one rewrite
	dropped   []line  // lines whose fact a rewrite lacks; another line has to show it
}

// checkAll returns how many lines lost words, and calls show for each line
// whose fact is still visible. It cancels what lossless mode forbids.
func (c *checker) checkAll(segments []segment, show func(line)) (shortened int, err error) {
	for i := range segments {
		s := &segments[i]
		lines := c.view.lines[s.from:s.to]
		if s.op == repeat && !repeats(lines, s.period) {
			return 0, fmt.Errorf("lines %d to %d do not repeat", s.from, s.to)
		}
		if s.op != rewrite {
			continue
		}
		lossy, err := c.compare(lines, s.text)
		switch {
		case err != nil:
			return 0, err
		case lossy > 0 && c.view.info.Lossless():
			s.op = untouched
		default:
			shortened += lossy
		}
		for _, l := range lines {
			if l.claim == 0 {
				continue
			}
			if lossy == 0 || s.op == untouched || c.hasFact(l, s.text) {
				show(l)
			} else {
				c.dropped = append(c.dropped, l)
			}
		}
	}
	return shortened, nil
}

func repeats(lines []line, period int) bool {
	if period < 1 || len(lines) < 2*period || len(lines)%period != 0 {
		return false
	}
	return slices.EqualFunc(lines[period:], lines[:len(lines)-period], func(a, b line) bool { return a.text == b.text })
}

// compare returns how many of lines have words that text lacks, or an error if text has words that they lack.
func (c *checker) compare(lines []line, text string) (lossy int, err error) {
	if len(lines) == 1 && equalButForBlanks(lines[0].text, text) {
		return 0, nil
	}
	if len(lines) == 1 && lines[0].gap == 0 && !c.untrusted && isRemarkOn(lines[0].text, text) {
		return 0, nil
	}
	c.written.reset(len(text))
	depth, at := 0, 0
	for start, word := range words(text) {
		for _, sign := range []byte(text[at:start]) {
			if sign == '[' {
				depth++
			} else if sign == ']' && depth > 0 {
				depth--
			}
		}
		at = start + len(word)
		c.written.add(word, depth > 0)
	}
	for _, l := range lines {
		if c.written.account(l.text) || l.gap > 0 {
			lossy++
		}
	}
	source, page := "", ""
	for start, word := range words(text) {
		if c.written.pending == 0 {
			break
		}
		if !c.written.settle(word) {
			continue
		}
		if source == "" {
			source = join(lines)
			if c.view.info.Kind == router.Prose && !c.untrusted {
				page = withoutMarkup(source)
			}
		}
		if !isPartOf(source, word, text[:start], text[start+len(word):]) && !strings.Contains(page, word) {
			return 0, fmt.Errorf("writes %q, which the text it replaces does not hold", word)
		}
	}
	if c.untrusted && !equalButForBlanks(join(lines), text) {
		lossy = max(lossy, 1)
	}
	return lossy, nil
}

// isRemarkOn reports whether text is line and then one remark in square brackets.
func isRemarkOn(line, text string) bool {
	rest, ok := strings.CutPrefix(text, line)
	return ok && strings.HasPrefix(rest, " [") && strings.IndexByte(rest, ']') == len(rest)-1
}

// isPartOf allows the words that stand for part of one in source: a shortened rule, text cut
// beside a marker, an abbreviated hash, and a word next to or made of escapes.
func isPartOf(source, word, before, after string) bool {
	switch {
	case form.Only(word, "_"), strings.HasSuffix(before, "]") || strings.HasPrefix(after, "["), len(word) >= 7 && template.IsHex(word):
		return strings.Contains(source, word)
	case strings.HasSuffix(before, `\`):
		return strings.Contains(source, unescaped(word))
	}
	return strings.Contains(source, `\u`) && (strings.Contains(source, word) || strings.ContainsFunc(word, func(r rune) bool { return r > unicode.MaxASCII }))
}

// withoutMarkup returns HTML as it reads, where a word may hold entities and cross tags. It is "" for other text.
func withoutMarkup(source string) string {
	var b strings.Builder
	for rest := source; rest != ""; {
		text, tag, _ := strings.Cut(rest, "<")
		b.WriteString(html.UnescapeString(text))
		if rest = tag; tag != "" && (form.IsLetter(tag[0]) || tag[0] == '/' || tag[0] == '!') {
			_, rest, _ = strings.Cut(tag, ">")
		} else if tag != "" {
			b.WriteByte('<')
		}
	}
	if b.Len() == len(source) {
		return ""
	}
	return b.String() + "\n" + html.UnescapeString(source) // the second part for attributes
}

// hasFact reports whether text, the rewrite just compared, shows l's fact.
func (c *checker) hasFact(l line, text string) bool {
	if l.claim == kept {
		return !c.written.account(l.text)
	}
	for _, word := range words(failure.Essence(c.view.fact(l))) {
		if _, ok := c.written.find(word); !ok && !form.Only(word, "_") && !strings.Contains(text, word) {
			return false
		}
	}
	return text != ""
}

// equalButForBlanks reports whether a and b have the same characters in the same words.
func equalButForBlanks(a, b string) bool {
	isBlank := func(s string, i int) bool { return i < len(s) && (s[i] == ' ' || s[i] == '\t' || s[i] == '\n') }
	for i, j := 0, 0; ; i, j = i+1, j+1 {
		if blankA, blankB := isBlank(a, i), isBlank(b, j); blankA || blankB {
			if i > 0 && i < len(a) && j < len(b) && blankA != blankB {
				return false
			}
			for isBlank(a, i) {
				i++
			}
			for isBlank(b, j) {
				j++
			}
		}
		if i == len(a) || j == len(b) || a[i] != b[j] {
			return i == len(a) && j == len(b)
		}
	}
}
