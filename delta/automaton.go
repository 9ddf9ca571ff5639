package delta

import "slices"

// automaton is a suffix automaton (Blumer et al., 1985): it accepts every run of the symbols
// appended so far, in linear size however often a symbol recurs. State 0 is the empty run.
type automaton struct {
	states []state
	last   int32 // the state of the whole sequence
	// Most states have one edge, which they hold themselves. The others are here.
	edges map[edgeKey]edge
}

// state stands for the runs that end at the same set of positions.
type state struct {
	length int32 // of its longest run
	link   int32 // the state of the longest suffix that ends elsewhere too
	end    int32 // where its runs first end
	symbol int32 // of its first edge
	first  edge
}

type edgeKey struct{ from, symbol int32 }

// edge is absent if to is 0. Symbols are never 0, so a next of 0 ends a state's list of edges.
type edge struct{ to, next int32 }

func newAutomaton() *automaton {
	return &automaton{states: []state{{link: -1}}, edges: map[edgeKey]edge{}}
}

// reserve makes room for n more symbols. It at least doubles the states, which append would not.
func (m *automaton) reserve(n int) {
	if cap(m.states)-len(m.states) < 2*n {
		m.states = slices.Grow(m.states, max(2*n, len(m.states)))
	}
}

func (m *automaton) size() int32 { return m.states[m.last].length }

func (m *automaton) edge(from, symbol int32) edge {
	switch s := &m.states[from]; {
	case s.symbol == symbol:
		return s.first
	case s.first.next == 0:
		return edge{}
	default:
		return m.edges[edgeKey{from, symbol}]
	}
}

func (m *automaton) connect(from, symbol, to int32) {
	s := &m.states[from]
	if s.symbol == 0 || s.symbol == symbol {
		s.symbol, s.first.to = symbol, to
		return
	}
	e := m.edge(from, symbol)
	if e.to == 0 {
		e.next, s.first.next = s.first.next, symbol
	}
	m.edges[edgeKey{from, symbol}] = edge{to, e.next}
}

func (m *automaton) append(symbol int32) {
	from, added, size := m.last, int32(len(m.states)), m.size()+1
	m.states, m.last = append(m.states, state{length: size, end: size}), added
	for ; from >= 0 && m.edge(from, symbol).to == 0; from = m.states[from].link {
		m.connect(from, symbol, added)
	}
	if from < 0 {
		return
	}
	to := m.edge(from, symbol).to
	if length := m.states[from].length + 1; length < m.states[to].length {
		shorter := m.split(to, length)
		for ; from >= 0 && m.edge(from, symbol).to == to; from = m.states[from].link {
			m.connect(from, symbol, shorter)
		}
		to = shorter
	}
	m.states[added].link = to
}

// split gives the runs of a state that are no longer than length a state of their own.
func (m *automaton) split(old, length int32) int32 {
	shorter := int32(len(m.states))
	m.states = append(m.states, state{length: length, link: m.states[old].link, end: m.states[old].end})
	m.states[old].link = shorter
	for symbol := m.states[old].symbol; symbol != 0; {
		e := m.edge(old, symbol)
		m.connect(shorter, symbol, e.to)
		symbol = e.next
	}
	return shorter
}

// extend returns the state and length of the longest known suffix of a run followed by symbol.
func (m *automaton) extend(at, length, symbol int32) (int32, int32) {
	for {
		if to := m.edge(at, symbol).to; to != 0 {
			return to, length + 1
		}
		if at == 0 {
			return 0, 0
		}
		at = m.states[at].link
		length = m.states[at].length
	}
}
