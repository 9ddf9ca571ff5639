package rle

import (
	"slices"
	"strconv"
	"strings"

	"github.com/wring/wring/internal/parallel"
	"github.com/wring/wring/internal/template"
)

// MinGroup is the fewest lines that Fold makes a group of.
const MinGroup = 3

const maxDetails, minPartLines = 4, 2048

// A Group is a set of lines that differ only in times, ids and numbers.
type Group struct {
	Members []int // indices of the lines, rising; the first serves as the example
	// Rare are the other members that stand out, rising: those with a value that
	// hardly any member shares where most agree, or with an extreme number.
	Rare []int

	summary string
}

// Summary returns the count and how the members vary, as in "[x312, until 10:04:59, took 3..870]".
func (g Group) Summary() string { return g.summary }

// Fold returns the groups in lines, ordered by their first members. A line in
// no group is rare in itself. A "line" may hold newlines, so that a record of
// several lines folds as one.
func Fold(lines []string) []Group {
	scanned := scan(lines)
	groups := scanned.groups()
	parallel.Map(len(lines), minPartLines, func(from, to int) bool {
		var s summariser
		before := 0 // the members of earlier groups
		for i := range groups {
			if before >= from && before < to {
				s.summarise(&groups[i], scanned)
			}
			before += len(groups[i].Members)
		}
		return true
	})
	return groups
}

// A summariser reuses its buffers from group to group.
type summariser struct {
	scanner template.Scanner
	fields  []field
}

func (s *summariser) summarise(g *Group, scanned *scanned) {
	example := scanned.lines[g.Members[0]]
	count := len(scanned.spans(g.Members[0]))
	s.fields = slices.Grow(s.fields[:0], count)
	for _, f := range s.scanner.Fields(example)[:count] {
		s.fields = append(s.fields, field{before: example[:f.Start], kind: f.Kind})
	}
	for _, member := range g.Members {
		line, spans := scanned.lines[member], scanned.spans(member)
		for i := range min(len(s.fields), len(spans)) {
			s.fields[i].add(line[spans[i].start:spans[i].end], member)
		}
	}
	parts := []string{"x" + strconv.Itoa(len(g.Members))}
	timed := false
	for i := range s.fields {
		f := &s.fields[i]
		g.Rare = f.appendRare(g.Rare, len(g.Members))
		if f.distinct == 1 || len(parts) > maxDetails || f.isTime() && timed {
			continue
		}
		timed = timed || f.isTime()
		if detail := f.describe(len(g.Members)); detail != "" {
			parts = append(parts, detail)
		}
	}
	slices.Sort(g.Rare)
	g.Rare = slices.DeleteFunc(slices.Compact(g.Rare), func(i int) bool { return i == g.Members[0] })
	g.summary = "[" + strings.Join(parts, ", ") + "]"
}

// label returns the word that names the field after before, as in `"status":` or `took `.
func label(before string) string {
	before = strings.TrimRight(before, `":= `)
	start := strings.LastIndexFunc(before, func(r rune) bool { return r != '_' && r != '-' && (r|0x20 < 'a' || r|0x20 > 'z') })
	if word := strings.Trim(before[start+1:], "-"); len(word) > 1 && len(word) <= 24 && word[0] < 0x80 {
		return word + " "
	}
	return ""
}
