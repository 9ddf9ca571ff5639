package delta

import (
	"sort"
	"sync"
)

// Span says that text[Start:Start+Len] equals an indexed text from SourceStart on.
type Span struct {
	Start, Len  int
	Source      int // as returned by [Index.Add]
	SourceStart int
}

// Index finds the runs that a text shares with earlier texts. The zero value is empty and ready.
// It is safe for concurrent use. Texts cannot be removed: build a new index without them.
// All texts together may have 2^30 elements.
type Index[T comparable] struct {
	mu      sync.RWMutex
	symbols map[T]int32 // from 1 up
	runs    *automaton  // over all texts, each followed by a separator
	starts  []int       // of each text in runs
}

// separator matches no element, so no run reaches from one text into the next.
const separator = -1

// Add indexes text, in time linear in its length, and returns its number, counted from 0.
// The slice is not retained.
func (ix *Index[T]) Add(text []T) int {
	ix.mu.Lock()
	defer ix.mu.Unlock()
	if ix.runs == nil {
		ix.symbols, ix.runs = make(map[T]int32, len(text)), newAutomaton()
	}
	ix.starts = append(ix.starts, int(ix.runs.size()))
	ix.runs.reserve(len(text) + 1)
	for _, element := range text {
		symbol, ok := ix.symbols[element]
		if !ok {
			symbol = int32(len(ix.symbols) + 1)
			ix.symbols[element] = symbol
		}
		ix.runs.append(symbol)
	}
	ix.runs.append(separator)
	return len(ix.starts) - 1
}

// Spans returns runs of at least minLen elements that text shares with indexed texts, ordered by
// Start and not overlapping. The longest run is chosen first, then the longest in what is left,
// until none remains. A run that several texts hold is credited to the one added first, so add the
// preferred ones first. The work is linear in len(text), however common its elements are.
func (ix *Index[T]) Spans(text []T, minLen int) []Span {
	ix.mu.RLock()
	defer ix.mu.RUnlock()
	if ix.runs == nil {
		return nil
	}
	minLen = max(minLen, 1)
	var spans []Span
	for _, r := range longestFirst(ix.maximalRuns(text, minLen), len(text), minLen) {
		var at int32
		for _, element := range text[r.start:r.end] {
			at = ix.runs.edge(at, ix.symbols[element]).to
		}
		start := int(ix.runs.states[at].end) - r.len()
		source := sort.SearchInts(ix.starts, start+1) - 1
		spans = append(spans, Span{r.start, r.len(), source, start - ix.starts[source]})
	}
	return spans
}

type run struct{ start, end int }

func (r run) len() int { return r.end - r.start }

// maximalRuns returns the indexed runs of text that cannot be extended. They may overlap.
func (ix *Index[T]) maximalRuns(text []T, minLen int) []run {
	var runs []run
	var at, length int32
	for i, element := range text {
		if symbol, ok := ix.symbols[element]; ok {
			at, length = ix.runs.extend(at, length, symbol)
		} else {
			at, length = 0, 0
		}
		if int(length) < minLen {
			continue
		}
		r := run{i + 1 - int(length), i + 1}
		if n := len(runs); n > 0 && runs[n-1].start == r.start {
			runs = runs[:n-1]
		}
		runs = append(runs, r)
	}
	return runs
}

// longestFirst chooses among runs within [0, size), cutting each back to what longer ones left.
func longestFirst(runs []run, size, minLen int) []run {
	byLen := make([][]run, size+1)
	for _, r := range runs {
		byLen[r.len()] = append(byLen[r.len()], r)
	}
	owner := make([]run, size)
	for n := size; n >= minLen; n-- {
		for _, r := range byLen[n] {
			// A chosen run is at least as long as r, so it can only cover an end of r.
			if o := owner[r.start]; o.len() > 0 {
				r.start = o.end
			}
			if o := owner[r.end-1]; o.len() > 0 {
				r.end = o.start
			}
			if r.len() == n {
				for i := r.start; i < r.end; i++ {
					owner[i] = r
				}
			} else if r.len() >= minLen {
				byLen[r.len()] = append(byLen[r.len()], r)
			}
		}
	}
	var chosen []run
	for i, r := range owner {
		if r.end == i+1 {
			chosen = append(chosen, r)
		}
	}
	return chosen
}
