package toon

import (
	"fmt"
	"strings"

	"github.com/wring/wring/internal/jsonspan"
)

// A header is a line such as key[2|]{a|b}: from its bracket on.
type header struct {
	line      int
	count     string // as text, since a declared count has no upper bound
	keyed     bool
	delimiter byte
	glue      []string // for a table, the JSON before each cell of a row and after the last
	inline    string
}

// header parses s, which starts with '['.
func (d *decoder) header(s string) header {
	h := header{line: d.current, delimiter: ','}
	rest, counted := cutDigits(s[1:])
	h.count = s[1 : len(s)-len(rest)]
	rest, h.keyed = strings.CutPrefix(rest, ":")
	if rest != "" && (rest[0] == '\t' || rest[0] == '|') {
		h.delimiter, rest = rest[0], rest[1:]
	}
	rest, closed := strings.CutPrefix(rest, "]")
	if !counted || !closed || !isNumber(h.count) {
		d.fail("header " + excerpt(s) + " does not start with a count such as [3], [3|] or [3:]")
	}
	if strings.HasPrefix(rest, "{") {
		// The JSON of a row is built in the output, and moved out piece by piece.
		start, tableNesting := len(d.out), d.nesting+1
		rest = d.fieldList(&h, rest, start, tableNesting+1)
		d.moveToGlue(&h, start)
	}
	rest, ended := strings.CutPrefix(rest, ":")
	h.inline = trimSpaces(rest)
	switch {
	case !ended:
		d.fail("expected a colon right after the header, found " + excerpt(rest))
	case h.keyed && h.glue == nil:
		d.fail("a keyed header needs a field list in braces")
	case h.glue != nil && h.inline != "":
		d.fail("text after a table's header: rows go on the lines below")
	}
	return h
}

func (d *decoder) moveToGlue(h *header, start int) {
	h.glue = append(h.glue, string(d.out[start:]))
	d.out = d.out[:start]
}

// fieldList parses the braces that start s, and returns what follows them.
func (d *decoder) fieldList(h *header, s string, start, nesting int) string {
	if nesting > MaxDepth {
		d.fail(tooDeep())
	}
	firstKey := len(d.keys)
	d.write("{")
	for d.err == nil {
		s = strings.TrimLeft(s[1:], " ")
		end := fieldNameEnd(s)
		name := s[:end]
		s = s[end:]
		if name == "" {
			d.fail("empty field name in the header")
		}
		if strings.HasPrefix(s, "{") {
			d.headerKey(name)
			s = strings.TrimLeft(d.fieldList(h, s, start, nesting+1), " ")
		} else {
			d.key(name)
			d.moveToGlue(h, start)
		}
		switch {
		case s == "":
			d.fail("the header's field list is not closed")
		case s[0] == '}':
			d.write("}")
			d.checkKeys(firstKey)
			return s[1:]
		case s[0] != h.delimiter:
			d.fail(fmt.Sprintf("expected the header's delimiter %q or a closing brace, found %s", h.delimiter, excerpt(s)))
		}
		d.write(",")
	}
	return ""
}

func fieldNameEnd(s string) int {
	for i := 0; i < len(s); i++ {
		switch s[i] {
		case '{', '}', ',', '|', '\t':
			return i
		case '"':
			i = jsonspan.ClosingQuote(s, i)
		}
	}
	return len(s)
}

// headerKey writes a key that stands before a bracket or a brace, which it must touch.
func (d *decoder) headerKey(token string) {
	if strings.HasSuffix(token, " ") || strings.HasSuffix(token, "\t") {
		d.fail("whitespace between the key " + excerpt(token) + " and its bracket or brace")
	}
	d.key(token)
}
