package prose

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

const (
	gapMark = "[...]"
	// A gap of this many lines is worth the tokens that its line numbers cost.
	longGap = 30
)

// A piece is the text that stands for the source's lines from..to-1.
type piece struct {
	from, to int
	text     string
	elided   bool // the view writes the marker; text is what that will cost
}

func join(pieces []piece) string {
	texts := make([]string, len(pieces))
	for i, p := range pieces {
		texts[i] = p.text
	}
	return strings.Join(texts, "\n")
}

type renderer struct {
	*selection
	pieces []piece
	from   int // the line at which the piece being written starts
	text   []byte
}

// render returns pieces that cover the source, or none if there is nothing to show.
func (s *selection) render() []piece {
	if len(s.shown) == 0 {
		return nil
	}
	shown := slices.Sorted(slices.Values(s.shown))
	texts := make([]string, len(shown))
	for n, i := range shown {
		texts[n] = s.units[i].text
	}
	notes := slices.Concat(s.preface, s.coverage())
	if s.aggressive {
		notes = append(notes, s.legend(shown, texts)...)
	}
	r := renderer{selection: s, pieces: make([]piece, 0, len(shown))}
	last := none
	for n, i := range shown {
		r.between(last, i)
		r.write(texts[n])
		last = i
	}
	r.between(last, len(s.units))
	r.flush(len(s.lines))
	first := &r.pieces[slices.IndexFunc(r.pieces, func(p piece) bool { return !p.elided })]
	first.text = strings.Join(append(notes, first.text), "\n")
	return r.pieces
}

// coverage says how much of the outline and the code is shown, unless all is.
func (s *selection) coverage() []string {
	if !s.crowded {
		return nil
	}
	headings, blocks := 0, 0
	for _, i := range s.shown {
		if u := &s.units[i]; u.kind == heading {
			headings++
		} else if u.kind == code && u.opens {
			blocks++
		}
	}
	var parts []string
	if len(s.headings) > 0 {
		parts = append(parts, fmt.Sprintf("%d of %d headings", headings, len(s.headings)))
	}
	if s.blocks > 0 {
		parts = append(parts, fmt.Sprintf("%d of %d code blocks, whole or in part", blocks, s.blocks))
	}
	if parts == nil {
		return nil
	}
	return []string{"[shown: " + strings.Join(parts, " and ") + "]"}
}

// gap returns the whole lines between units a and b, either of which may lie outside the document.
func (r *renderer) gap(a, b int) (from, to int) {
	to = len(r.lines)
	if a != none {
		from = r.units[a].last + 1
	}
	if b < len(r.units) {
		to = r.units[b].first
	}
	return from, to
}

// between writes what stands between the shown units a and b.
func (r *renderer) between(a, b int) {
	if b == a+1 {
		r.write(r.space(b))
		return
	}
	from, to := r.gap(a, b)
	if !r.elide || to-from < longGap {
		r.write(r.tight(a+1), gapMark, r.tight(b))
		return
	}
	if r.units[a+1].first < from {
		r.write(r.tight(a+1), gapMark)
	}
	r.flush(from)
	r.pieces = append(r.pieces, piece{from, to, "[lines " + strconv.Itoa(from+1) + "-" + strconv.Itoa(to) + " omitted]", true})
	if r.from = to; r.units[b-1].last >= to {
		r.write(gapMark, r.tight(b))
	}
}

func (r *renderer) write(texts ...string) {
	for _, text := range texts {
		r.text = append(r.text, text...)
	}
}

func (r *renderer) flush(to int) {
	if to > r.from {
		r.pieces = append(r.pieces, piece{from: r.from, to: to, text: string(r.text)})
	}
	r.text = r.text[:0]
}

// space returns the blanks between unit i and the one before, with one empty line at most.
func (r *renderer) space(i int) string {
	if i == 0 || i == len(r.units) {
		return ""
	}
	if r.units[i].first > r.units[i-1].last+1 {
		return "\n\n"
	}
	return r.source[r.units[i-1].end:r.units[i].start]
}

// tight is space beside a marker: one line break at most.
func (r *renderer) tight(i int) string {
	space := r.space(i)
	switch {
	case space == "":
		return ""
	case r.units[i].opens || r.units[i].start == r.units[i-1].end+1 && space == "\n":
		return "\n"
	}
	return " "
}
