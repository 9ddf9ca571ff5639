package toon

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/wring/wring/internal/jsonspan"
)

// ToJSON converts a TOON document to minified JSON, keeping the order of keys and the
// exact value of every number. An empty document is the empty object.
func ToJSON(toon []byte, opts ...Option) ([]byte, error) {
	cfg, err := newConfig(opts)
	if err != nil {
		return nil, err
	}
	src, err := sourceText(toon)
	if err != nil {
		return nil, err
	}
	d := decoder{
		lineReader: lineReader{config: cfg, rest: src},
		out:        make([]byte, 0, 2*len(src)),
		limit:      outputLimit(len(src)),
	}
	d.root()
	if d.checkSize(); d.err != nil {
		return nil, d.err
	}
	if !d.hasDuplicates {
		return d.out, nil
	}
	t, err := index(string(d.out))
	if err != nil {
		return nil, err
	}
	return t.appendLastWins(d.out[:0], 0), nil
}

// A decoder writes JSON as it reads lines. Its methods take the depth at which the current line stands.
type decoder struct {
	lineReader
	out           []byte
	limit         int
	nesting       int
	keys          keyStack
	hasDuplicates bool
}

func (d *decoder) write(s string) { d.out = append(d.out, s...) }

func (d *decoder) checkSize() {
	if len(d.out) > d.limit {
		d.stop(outputTooLarge(d.limit))
	}
}

func (d *decoder) open(bracket string) {
	if d.nesting++; d.nesting > MaxDepth {
		d.fail(tooDeep())
	}
	d.write(bracket)
}

func (d *decoder) close(bracket string) {
	d.nesting--
	d.write(bracket)
}

// checkKeys ends the object whose keys start at firstKey.
func (d *decoder) checkKeys(firstKey int) {
	if repeat, found := d.keys.pop(firstKey); found {
		d.hasDuplicates = true
		if !d.lenient {
			d.failAt(repeat.at, duplicateKey(repeat.body))
		}
	}
}

// keyEnd returns the index of the colon or header bracket that ends the key of a line, or -1 if it has none.
func keyEnd(text string) int {
	i := indexUnquoted(text, ':', '[')
	if rest := text[i:]; indexUnquoted(rest, ':', ':') == len(rest) {
		return -1
	}
	return i
}

func (d *decoder) root() {
	d.advance()
	if !d.within(scope{}) {
		d.write("{}")
		return
	}
	text := d.take()
	switch end := keyEnd(text); {
	case end == 0 && text[0] == '[':
		d.collection(d.header(text), 0)
	case text == "[]" || end < 0 && d.next.depth == endOfInput:
		d.value(text)
	default:
		d.object(text, scope{})
	}
	if d.next.depth != endOfInput {
		d.failAt(d.next.number, "text after the end of the root array or table")
	}
}

// object writes the field first, unless that is empty, and then the fields in s.
func (d *decoder) object(first string, s scope) {
	firstKey := len(d.keys)
	d.open("{")
	if first != "" {
		d.field(first, s.depth)
	}
	for d.within(s) {
		d.out = appendComma(d.out)
		d.field(d.take(), s.depth)
	}
	d.close("}")
	d.checkKeys(firstKey)
}

func (d *decoder) field(text string, depth int) {
	switch end := keyEnd(text); {
	case end < 0:
		d.fail("expected a key and a colon, found " + excerpt(text))
	case text[end] == ':':
		d.key(text[:end])
		if value := trimSpaces(text[end+1:]); value != "" {
			d.value(value)
		} else {
			d.object("", d.under(depth))
		}
	case end == 0:
		d.fail("a header inside an object needs a key")
	default:
		d.headerKey(text[:end])
		d.collection(d.header(text[end:]), depth)
	}
}

// collection writes the array or keyed table that h opens.
func (d *decoder) collection(h header, depth int) {
	opening, closing := "[", "]"
	if h.keyed {
		opening, closing = "{", "}"
	}
	firstKey, found := len(d.keys), 0
	d.open(opening)
	if h.inline != "" {
		found = d.inlineValues(&h)
	} else {
		found = d.items(&h, d.under(depth))
	}
	d.close(closing)
	d.checkKeys(firstKey)
	if !d.lenient && strconv.Itoa(found) != h.count {
		d.failAt(h.line, fmt.Sprintf("the header declares %.40s items, found %d", h.count, found))
	}
}

func (d *decoder) inlineValues(h *header) (found int) {
	for cells, more := h.inline, true; more; found++ {
		d.out = appendComma(d.out)
		cells, more = d.cell(cells, h.delimiter)
	}
	return found
}

// items writes the rows or list items in s, and returns their number.
func (d *decoder) items(h *header, s scope) (found int) {
	outerSpans := d.openSpans
	for ; d.within(s); found++ {
		text := d.take()
		d.openSpans = outerSpans + 1
		d.out = appendComma(d.out)
		switch {
		case h.glue == nil:
			d.listItem(text, s.depth)
		case h.keyed:
			d.entryRow(h, text)
		default:
			if i := indexUnquoted(text, h.delimiter, ':'); i < len(text) && text[i] == ':' {
				d.fail("expected a row, found the key " + excerpt(text[:i]) + ": a first cell with a colon needs quotes")
			}
			d.row(h, text)
		}
	}
	d.openSpans = outerSpans
	return found
}

func (d *decoder) listItem(text string, depth int) {
	if text != "-" && !strings.HasPrefix(text, "- ") {
		d.fail(`expected a list item starting with "- ", found ` + excerpt(text))
		return
	}
	text = trimSpaces(text[1:])
	switch end := keyEnd(text); {
	case text == "":
		d.open("{")
		d.close("}")
	case end < 0:
		d.value(text)
	case end == 0 && text[0] == '[':
		h := d.header(text)
		if h.glue != nil {
			d.fail("a table in a list needs a key")
		}
		d.collection(h, depth)
	default:
		d.object(text, scope{depth + 1, depth + 1})
	}
}

func (d *decoder) entryRow(h *header, text string) {
	colon := indexUnquoted(text, ':', ':')
	if colon == len(text) {
		d.fail("expected a key, a colon and cells, found " + excerpt(text))
		return
	}
	d.key(text[:colon])
	d.row(h, text[colon+1:])
}

func (d *decoder) row(h *header, cells string) {
	found, width := 0, len(h.glue)-1
	for more := cells != ""; more; found++ {
		if found < width {
			d.write(h.glue[found])
		}
		cells, more = d.cell(cells, h.delimiter)
	}
	if found != width {
		d.fail(fmt.Sprintf("the header declares %d cells a row, found %d", width, found))
	}
	d.write(h.glue[width])
	d.checkSize()
}

// cell writes the first of cells and returns the others.
func (d *decoder) cell(cells string, delimiter byte) (rest string, more bool) {
	end := indexUnquoted(cells, delimiter, delimiter)
	d.primitive(trimSpaces(cells[:end]))
	if end == len(cells) {
		return "", false
	}
	return cells[end+1:], true
}

// value writes a token that stands alone, where [] is an array and not a string.
func (d *decoder) value(token string) {
	if token == "[]" {
		d.open("[")
		d.close("]")
	} else {
		d.primitive(token)
	}
}

func (d *decoder) primitive(token string) {
	switch {
	case isWord(token):
		d.write(token)
	case isNumber(token):
		d.out = appendNumber(d.out, token)
	default:
		d.str(token)
	}
}

func (d *decoder) key(token string) {
	token = trimSpaces(token)
	start := len(d.out)
	d.str(token)
	body := token
	if written := d.out[start+1 : len(d.out)-1]; string(written) != token {
		body = string(written)
	}
	d.keys = append(d.keys, keyUse{body, d.current})
	d.write(":")
}

// str writes a quoted or bare token as a JSON string.
func (d *decoder) str(token string) {
	d.write(`"`)
	if !strings.HasPrefix(token, `"`) {
		d.out = appendBody(d.out, token)
	} else if end := jsonspan.ClosingQuote(token, 0); end == len(token) {
		d.fail("no closing quote in " + excerpt(token))
	} else if end < len(token)-1 {
		d.fail("text after a closing quote: " + excerpt(token[end+1:]))
	} else {
		var err error
		if d.out, err = appendRespelled(d.out, token[1:end], unescapeTOON); err != nil {
			d.fail(err.Error())
		}
	}
	d.write(`"`)
}
