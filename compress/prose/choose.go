package prose

import "slices"

// mostBytesPerToken tells, without counting, of a text that is far too long.
const mostBytesPerToken = 32

// A selection is the units of a document that are shown.
type selection struct {
	document
	count      func(string) int
	preface    []string // lines that stand before the text
	elide      bool     // long gaps become elided pieces
	aggressive bool
	crowded    bool  // headings and code do not all fit
	shown      []int // in the order chosen
	tokens     int   // of the text that is shown
	headings   []int
	code       []int
	blocks     int // of code
}

// require shows the units on lines, which are in ascending order, whatever the limit.
func (s *selection) require(lines []int) {
	for i := range s.units {
		u := &s.units[i]
		if at, _ := slices.BinarySearch(lines, u.first); at < len(lines) && lines[at] <= u.last {
			u.required = true
			s.show(i)
		}
	}
}

// choose shows as much as fits in limit tokens: all headings and code if they fit, then sentences.
// If they do not, the outline gets half of the room, from the top level down, and the starts of code blocks a quarter.
func (s *selection) choose(limit int) {
	var comments []int
	for i := range s.units {
		switch u := &s.units[i]; u.kind {
		case heading:
			s.headings = append(s.headings, i)
		case comment:
			comments = append(comments, i)
		case code:
			s.code = append(s.code, i)
			if u.opens {
				s.blocks++
			}
		}
	}
	structure := slices.Concat(s.headings, s.code)
	if s.crowded = s.affordable(structure, 4*limit) < len(structure) || !s.try(structure, limit); s.crowded {
		s.tokens = s.measure()
		s.fill(s.byLevel(s.headings), limit/2)
		s.fill(s.examples(), min(limit, s.tokens+limit/4))
	}
	s.fill(s.rank(max(mostRanked, limit)), limit)
	s.fill(s.byLevel(structure), limit)
	if !s.aggressive {
		s.fill(comments, limit)
	}
}

func (s *selection) byLevel(units []int) []int {
	var levels [][]int
	for _, i := range units {
		level := s.units[i].level
		levels = append(levels, make([][]int, max(0, level+1-len(levels)))...)
		levels[level] = append(levels[level], i)
	}
	return slices.Concat(levels...)
}

// examples returns the start of the first code block in each section.
func (s *selection) examples() []int {
	return slices.CompactFunc(slices.Clone(s.code), func(a, b int) bool { return s.units[a].section == s.units[b].section })
}

// fill shows units in the order given while the text fits, passing over a few that are too large.
func (s *selection) fill(units []int, limit int) {
	for passes := 12; passes > 0 && len(units) > 0; {
		n := s.affordable(units, limit-s.tokens)
		for n > 0 && !s.try(units[:n], limit) {
			n /= 2
		}
		if n == 0 {
			n, passes = 1, passes-1
		}
		units = units[n:]
	}
}

// affordable guesses how many of units, from the first, take no more than room tokens.
func (s *selection) affordable(units []int, room int) int {
	const markerTokens = 8
	for n, i := range units {
		if u := &s.units[i]; !u.shown {
			if len(u.text)/mostBytesPerToken > room {
				return n
			}
			if room -= s.count(u.text); room < 0 {
				return n
			}
			room -= markerTokens
		}
	}
	return len(units)
}

// try shows units if the text then fits. The whole is measured, since markers and parents make a unit's cost depend on the others.
func (s *selection) try(units []int, limit int) bool {
	before := len(s.shown)
	s.show(units...)
	if text := join(s.render()); len(text)/mostBytesPerToken <= limit {
		if tokens := s.count(text); tokens <= limit {
			s.tokens = tokens
			return true
		}
	}
	for _, i := range s.shown[before:] {
		s.units[i].shown = false
	}
	s.shown = s.shown[:before]
	return false
}

func (s *selection) measure() int { return s.count(join(s.render())) }

// show adds units, with the headings, list items, table headers and fences that they stand in.
func (s *selection) show(units ...int) {
	for _, i := range units {
		for ; i != none && !s.units[i].shown; i = s.units[i].parent {
			s.units[i].shown, s.shown = true, append(s.shown, i)
			if closer := s.units[i].closer; closer > 0 {
				s.show(closer)
			}
		}
	}
}
