package records

import (
	"slices"
	"strconv"
	"strings"

	"github.com/wring/wring/compress/view"
)

const (
	mostNames     = 24
	mostSummaries = 7
)

// noteHidden states how many of v's kids are hidden and, outside rows, which, and where they are.
func (w *writer) noteHidden(v *value, shown []int, at place) {
	var parts []string
	switch hidden := len(v.kids) - len(shown); {
	case w.full() || hidden == 0:
		return
	case v.isList():
		if v.kind == object || v.tall {
			parts = append(parts, more(hidden, "items"))
		}
		if c := v.rows().divide().columns[0]; c.name == "" && c.summary() != "" {
			parts = append(parts, "all: "+c.summary())
		}
		if !at.nested && at.path != "" {
			parts = append(parts, "path "+at.path)
		}
	case at.nested:
		parts = append(parts, more(hidden, "fields"))
	default:
		var names []string
		var best *value
		isShown := make([]bool, len(v.kids))
		for _, i := range shown {
			isShown[i] = true
		}
		for i := range v.kids {
			if kid := &v.kids[i]; !isShown[i] {
				names = append(names, spellKey(kid))
				if best == nil || len(kid.text) > len(best.text) {
					best = kid
				}
			}
		}
		parts = append(parts, "omitted "+list(names), "path "+at.under(best.key).path)
	}
	w.note(parts)
}

// noteRows describes the columns of which the view lacks some values.
func (w *writer) noteRows(t *table, l layout, rows []int, at place) {
	sampled := len(rows) < len(t.rows)
	if at.nested || !sampled && len(l.hidden) == 0 {
		return
	}
	described := l.hidden
	if sampled {
		described = t.columns
	}
	w.line(at)
	w.noteValues(described)

	var parts []string
	if len(l.hidden) > 0 {
		parts = append(parts, "omitted columns "+list(shortNames(l.hidden)))
	}
	if !w.isText {
		parts = append(parts, "path "+t.pathToHidden(l, rows, at))
	}
	w.note(parts)
}

// shortNames names columns, by their first keys alone if they are many.
func shortNames(columns []*column) (names []string) {
	for _, keys := range [...]int{unlimited, 2, 1} {
		names = names[:0]
		for _, c := range columns {
			if len(c.keys) > keys {
				names = append(names, strings.Join(c.keys[:keys], ".")+".*")
			} else {
				names = append(names, c.name)
			}
		}
		if names = slices.Compact(names); len(names) <= mostNames {
			break
		}
	}
	return names
}

// noteValues gives the distribution or the range of the best columns.
func (w *writer) noteValues(columns []*column) {
	var parts []string
	for _, c := range slices.SortedStableFunc(slices.Values(columns), func(a, b *column) int { return b.worth - a.worth }) {
		if summary := c.summary(); summary != "" && c.worth >= worthID+step && len(parts) < mostSummaries {
			parts = append(parts, c.name+": "+summary)
		}
	}
	w.note(parts)
}

// pathToHidden returns the path of the first row that is not shown, or of the best column that is not.
func (t *table) pathToHidden(l layout, rows []int, at place) string {
	if len(rows) < len(t.rows) {
		row := 0
		for row < len(rows) && rows[row] == row {
			row++
		}
		if t.keyed {
			return at.under(t.rows[row].key).path
		}
		return dotted(at.path, strconv.Itoa(int(t.rows[row].index)))
	}
	if t.keyed {
		at.path = dotted(at.path, "@values")
	}
	at.path = dotted(at.path, "#")
	for _, key := range slices.MaxFunc(l.hidden, func(a, b *column) int { return a.worth - b.worth }).keys {
		at = at.under(key)
	}
	return at.path
}

func more(count int, what string) string {
	return "+" + view.Omission{What: what, Count: count}.String()
}

func list(names []string) string {
	if len(names) > mostNames {
		return strings.Join(names[:mostNames], " ") + " +" + strconv.Itoa(len(names)-mostNames) + " more"
	}
	return strings.Join(names, " ")
}

// note writes parts in square brackets, less any whose own brackets would close them.
func (w *writer) note(parts []string) {
	parts = slices.DeleteFunc(parts, func(part string) bool {
		depth := 0
		return strings.ContainsFunc(part, func(r rune) bool {
			switch r {
			case '[':
				depth++
			case ']':
				depth--
			}
			return depth < 0
		})
	})
	if len(parts) > 0 {
		w.word("[" + strings.Join(parts, "; ") + "]")
	}
}
