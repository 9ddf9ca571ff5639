package transcript

import (
	"iter"
	"strings"

	"github.com/wring/wring/internal/jsonspan"
)

// A node is a JSON value, with the places of all the keys and values in it. They are found in one
// pass: gjson scans and unescapes a string again at each level, which costs more than the rest of a turn.
type node struct {
	Text
	inner []place
}

// A place is body[start:end]. The next inner places lie in it.
type place struct{ start, end, inner int32 }

// index reads the value in body[from:], which need not be valid. It is not ok if that nests too deep.
func index(body string, from int) (root node, ok bool) {
	places, open := make([]place, 0, len(body)/64), make([]int, 0, 16)
	for i := from; i < len(body); i++ {
		start := i
		switch body[i] {
		case ' ', '\t', '\r', '\n', ',', ':':
			continue
		case '}', ']':
			if last := len(open) - 1; last >= 0 {
				at := open[last]
				places[at].end, places[at].inner, open = int32(i+1), int32(len(places)-at-1), open[:last]
			}
			continue
		case '{', '[':
			if open = append(open, len(places)); len(open) > MaxDepth {
				return node{}, false
			}
		case '"':
			i = min(jsonspan.ClosingQuote(body, i), len(body)-1)
		default:
			for i+1 < len(body) && strings.IndexByte(" \t\r\n,]}[{\"", body[i+1]) < 0 {
				i++
			}
		}
		places = append(places, place{start: int32(start), end: int32(i + 1)})
	}
	return node{Text{body[from:], from}, places[1:]}, true
}

// members yields the keys and values of a valid object, or the elements of an array.
func (n node) members() iter.Seq2[string, node] {
	return func(yield func(string, node) bool) {
		for rest := n.inner; len(rest) > 0; {
			key := ""
			if n.is('{') {
				key, rest = n.at(rest[0]).String(), rest[1:]
			}
			size := 1 + rest[0].inner
			if !yield(key, node{n.at(rest[0]), rest[1:size]}) {
				return
			}
			rest = rest[size:]
		}
	}
}

func (n node) at(p place) Text {
	return Text{n.Raw[int(p.start)-n.Start : int(p.end)-n.Start], int(p.start)}
}

func (t Text) is(opening byte) bool { return t.Raw != "" && t.Raw[0] == opening }

// word returns a string's value, and "" for null or anything else.
func (t Text) word() string {
	if !t.is('"') {
		return ""
	}
	return t.String()
}
