package records

import (
	"slices"

	"github.com/wring/wring/internal/jsonspan"
)

// A builder makes values of JSON that is known to be valid, in one pass: gjson would scan a value once for each level above it.
type builder struct {
	text  string
	at    int
	spare []value // for slices of few kids
	stack []value // siblings gather here, so that each slice of them is allocated once
}

// build returns the value at b.at, and moves past it.
func (b *builder) build(key string) value {
	start := b.at
	switch b.text[start] {
	case '"':
		return value{key: key, kind: quoted, text: b.quoted()}
	case '{':
		return b.container(key, object)
	case '[':
		return b.container(key, array)
	}
	end := start
	for c := b.text[end]; c > ' ' && c != ',' && c != '}' && c != ']'; c = b.text[end] {
		end++
	}
	b.at = end
	return value{key: key, text: b.text[start:end]}
}

func (b *builder) container(key string, k kind) value {
	v, start, base := value{key: key, kind: k}, b.at, len(b.stack)
	for b.at++; b.next(); {
		if k == object { // an item goes by its array's key
			key = b.quoted()
			b.next()
		}
		kid := b.build(key)
		kid.index = int32(len(b.stack) - base)
		if len(b.stack) == cap(b.stack) { // append grows a long slice by a quarter only
			b.stack = slices.Grow(b.stack, len(b.stack)+16)
		}
		b.stack = append(b.stack, kid)
	}
	b.at++
	v.text, v.kids, b.stack = b.text[start:b.at], b.keep(b.stack[base:]), b.stack[:base]
	v.classify()
	return v
}

// keep returns a copy of kids. Short ones share an allocation, as a document may have millions.
func (b *builder) keep(kids []value) []value {
	const most = 512
	if len(kids) > most/8 {
		return slices.Clone(kids)
	}
	if len(kids) > cap(b.spare)-len(b.spare) {
		b.spare = make([]value, 0, min(most, 2*cap(b.spare)+len(kids)))
	}
	b.spare = append(b.spare, kids...)
	return slices.Clip(b.spare[len(b.spare)-len(kids):])
}

// next skips blanks and separators, and reports whether the container goes on.
func (b *builder) next() bool {
	for at := b.at; ; at++ {
		if c := b.text[at]; c > ' ' && c != ',' && c != ':' {
			b.at = at
			return c != '}' && c != ']'
		}
	}
}

// quoted returns the string at b.at without its quotes, and moves past it.
func (b *builder) quoted() string {
	start, end := b.at+1, jsonspan.ClosingQuote(b.text, b.at)
	b.at = end + 1
	return b.text[start:end]
}
