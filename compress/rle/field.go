package rle

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/wring/wring/internal/template"
)

const (
	maxValues     = 16 // a field with more is a measure or an id, not a state
	listedValues  = 4
	rareShare     = 100 // a value that at most one member in this many has is rare
	extremeFactor = 10  // how far above the others' mean a number has to be to stand out
)

// A field gathers the values at one place in a template.
type field struct {
	before     string // the example's text up to it
	kind       template.Kind
	seen       [maxValues + 1]value
	distinct   int // how many of seen are in use
	last       string
	lastSeen   int // its index in seen, while there is room in that
	lastNumber float64
	low, high  bound
	sum        float64
}

type value struct {
	text  string
	count int
	first int // the first line that has it
}

// A bound is a field's lowest or highest number.
type bound struct {
	text   string
	number float64
	first  int
}

func (f *field) add(text string, line int) {
	isNumber := f.kind == template.Number || f.kind == template.Duration
	if len(text) == len(f.last) && (isNumber || f.distinct <= maxValues) && text[len(text)-1] == f.last[len(text)-1] && text == f.last {
		f.sum += f.lastNumber
		f.seen[f.lastSeen].count++
		return
	}
	if f.last = text; isNumber {
		f.addNumber(text, line)
	}
	if f.distinct > maxValues {
		return
	}
	for i := range f.values() {
		if v := &f.seen[i]; v.text[len(v.text)-1] == text[len(text)-1] && v.text == text {
			v.count, f.lastSeen = v.count+1, i
			return
		}
	}
	f.seen[f.distinct], f.lastSeen = value{text, 1, line}, f.distinct
	f.distinct++
}

func (f *field) addNumber(text string, line int) {
	number := parseNumber(text)
	if f.distinct == 0 || number < f.low.number {
		f.low = bound{text, number, line}
	}
	if f.distinct == 0 || number > f.high.number {
		f.high = bound{text, number, line}
	}
	f.sum, f.lastNumber = f.sum+number, number
}

func (f *field) values() []value { return f.seen[:f.distinct] }

// parseNumber reads digits with an optional point. It is less exact than ParseFloat, and several times as fast.
func parseNumber(text string) float64 {
	number, scale := 0.0, 0.0
	for i := range len(text) {
		switch c := text[i]; {
		case c-'0' < 10:
			number, scale = number*10+float64(c-'0'), scale*10
		case c == '.' && scale == 0:
			scale = 1
		default:
			return 0
		}
	}
	if scale == 0 {
		return number
	}
	return number / scale
}

// isTime also holds for seconds or milliseconds since 1970.
func (f *field) isTime() bool {
	n := len(f.low.text)
	return f.kind == template.Time || (n == 10 || n == 13) && f.low.text[0] == '1'
}

// isState reports whether the field takes few values among so many members.
func (f *field) isState(members int) bool {
	return f.distinct <= maxValues && f.distinct*4 <= members && !f.isTime() && f.kind != template.Duration
}

func (f *field) appendRare(rare []int, members int) []int {
	if f.isState(members) {
		limit := max(1, members/rareShare)
		ordinary := members
		for _, v := range f.values() {
			if v.count <= limit {
				ordinary -= v.count
			}
		}
		for _, v := range f.values() {
			if v.count <= limit && ordinary*10 >= members*9 {
				rare = append(rare, v.first)
			}
		}
	}
	others := (f.sum - f.high.number) / float64(members-1)
	if members >= 10 && f.high.number > extremeFactor*max(others, 1) {
		rare = append(rare, f.high.first)
	}
	return rare
}

func (f *field) describe(members int) string {
	switch {
	case f.isTime():
		if date, clock, ok := strings.Cut(f.last, "T"); ok && strings.HasPrefix(f.seen[0].text, date) {
			return "until " + clock
		}
		if template.Fits(f.last, "0000:00:00:00") { // a web server's year and clock
			return "until " + f.last[len("0000:"):]
		}
		return "until " + f.last
	case f.isState(members) && f.distinct <= listedValues:
		var parts []string
		for _, v := range slices.SortedStableFunc(slices.Values(f.values()), func(a, b value) int { return cmp.Compare(b.count, a.count) }) {
			parts = append(parts, v.text+" x"+strconv.Itoa(v.count))
		}
		return label(f.before) + strings.Join(parts, " / ")
	case f.low.text != f.high.text:
		return label(f.before) + f.low.text + ".." + f.high.text
	}
	return ""
}
