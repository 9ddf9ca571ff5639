package toon

import (
	"encoding/json"
	"errors"
	"io"
	"iter"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/wring/wring/internal/jsonspan"
)

// A tree is an index of where the values of a JSON document lie. Whether the text is JSON at all
// is gjson's decision. Walking with gjson too would rescan each value once for every level above
// it: 1 MB took 9 ms at depth 1 and 1.4 s at depth 1,000.
type tree struct {
	src       string
	respelled string // bodies that differ from their JSON text; offsets continue from the end of src
	nodes     []node // in document order, each followed by its descendants
	duplicate *SyntaxError
}

type node struct {
	key, value span
	size       uint32 // this node and its descendants
	kind       kind
}

type span struct{ start, end uint32 }

type kind uint8

const (
	kindString kind = iota
	kindNumber
	kindWord // true, false or null
	kindArray
	kindObject
)

func (n *node) isPrimitive() bool { return n.kind < kindArray }

func (t *tree) text(s span) string {
	if n := uint32(len(t.src)); s.start >= n {
		return t.respelled[s.start-n : s.end-n]
	}
	return t.src[s.start:s.end]
}

func (t *tree) key(i int) string { return t.text(t.nodes[i].key) }

// after returns the first node past i and its descendants.
func (t *tree) after(i int) int { return i + int(t.nodes[i].size) }

func (t *tree) children(i int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for child, end := i+1, t.after(i); child < end && yield(child); {
			child = t.after(child)
		}
	}
}

func (t *tree) childCount(i int) (n int) {
	for range t.children(i) {
		n++
	}
	return n
}

func parseJSON(src string) (*tree, error) {
	// Indexing comes first because it bounds the depth, which gjson's recursion does not.
	t, err := index(src)
	if err != nil {
		return nil, err
	}
	if !gjson.Valid(src) {
		return nil, explainInvalid(src)
	}
	return t, nil
}

// index follows only quotes and brackets. On text that is not JSON it returns a meaningless tree.
func index(src string) (*tree, error) {
	type container struct{ node, firstKey int }
	var (
		open      []container
		keys      keyStack
		key       span
		wantKey   bool
		respelled strings.Builder
		scratch   []byte
	)
	values := 1 + strings.Count(src, ",") + strings.Count(src, "[") + strings.Count(src, "{")
	t := &tree{src: src, nodes: make([]node, 0, min(values, 1+len(src)/2))}
	for i := 0; i < len(src); i++ {
		switch c := src[i]; c {
		case ' ', '\t', '\r', '\n', ':':
		case ',':
			wantKey = len(open) > 0 && t.nodes[open[len(open)-1].node].kind == kindObject
		case '{', '[':
			if len(open) == MaxDepth {
				return nil, errorAt(src, i, tooDeep())
			}
			n := node{key: key, kind: kindArray}
			if wantKey = c == '{'; wantKey {
				n.kind = kindObject
			}
			open = append(open, container{len(t.nodes), len(keys)})
			t.nodes = append(t.nodes, n)
		case '}', ']':
			if len(open) == 0 {
				return nil, explainInvalid(src)
			}
			closed := open[len(open)-1]
			open = open[:len(open)-1]
			t.nodes[closed.node].size = uint32(len(t.nodes) - closed.node)
			if repeat, found := keys.pop(closed.firstKey); found && t.duplicate == nil {
				t.duplicate = errorAt(src, repeat.at, duplicateKey(repeat.body))
			}
		case '"':
			start, end := i+1, jsonspan.ClosingQuote(src, i)
			if end == len(src) {
				return nil, explainInvalid(src)
			}
			body, place := src[start:end], span{uint32(start), uint32(end)}
			if strings.IndexByte(body, '\\') >= 0 {
				var err error
				if scratch, err = appendRespelled(scratch[:0], body, unescapeJSON); err != nil {
					if !json.Valid([]byte(src[i : end+1])) {
						return nil, explainInvalid(src)
					}
					return nil, errorAt(src, i, err.Error())
				}
				if string(scratch) != body {
					from := respelled.Len()
					respelled.Write(scratch)
					body, place = respelled.String()[from:], span{uint32(len(src) + from), uint32(len(src) + respelled.Len())}
				}
			}
			if wantKey {
				key, wantKey = place, false
				keys = append(keys, keyUse{body, i})
			} else {
				t.nodes = append(t.nodes, node{key, place, 1, kindString})
			}
			i = end
		default:
			n := node{key: key, size: 1, kind: kindWord}
			if c == '-' || isDigit(c) {
				n.kind = kindNumber
			} else if c != 't' && c != 'f' && c != 'n' {
				return nil, explainInvalid(src)
			}
			start := i
			for i+1 < len(src) && continuesLiteral(src[i+1]) {
				i++
			}
			n.value = span{uint32(start), uint32(i + 1)}
			t.nodes = append(t.nodes, n)
		}
	}
	t.respelled = respelled.String()
	return t, nil
}

func continuesLiteral(c byte) bool {
	return '+' <= c && c <= '9' && c != ',' || 'a' <= c && c <= 'z' || c == 'E'
}

// explainInvalid asks encoding/json why src is not one JSON value.
func explainInvalid(src string) error {
	const space = " \t\r\n"
	dec := json.NewDecoder(strings.NewReader(src))
	var value json.RawMessage
	var syntax *json.SyntaxError
	switch err := dec.Decode(&value); {
	case errors.Is(err, io.EOF):
		return errorAt(src, 0, "invalid JSON: the input is empty")
	case errors.As(err, &syntax):
		at := int(syntax.Offset) - 1
		cause := "invalid JSON: " + syntax.Error()
		if strings.HasSuffix(strings.TrimRight(src[:at], space), ",") {
			cause += " (after a comma)"
		}
		return errorAt(src, at, cause)
	case err != nil:
		return errorAt(src, len(strings.TrimRight(src, space)), "invalid JSON: the input is cut off inside a value")
	}
	rest := strings.TrimLeft(src[dec.InputOffset():], space)
	cause := "invalid JSON: " + excerpt(rest) + " follows the value"
	if dec.Decode(&value) == nil {
		cause = "more than one JSON value, as in JSON Lines: put the values in one array"
	}
	return errorAt(src, len(src)-len(rest), cause)
}
