package entropy

import (
	"math"
	"math/bits"

	"github.com/wring/wring/internal/form"
)

const (
	maxBlockLines = 6
	maxLineBytes  = 512 // the rest of a line is not measured
	rareShare     = 100
)

// A Block is a line and the more deeply indented lines that continue it.
type Block struct {
	From, To int     // indices of its lines; To is excluded
	Bits     float64 // information per word, of its most telling line
}

// Measure splits lines into blocks and measures each, in linear time.
func Measure(lines []string) []Block {
	m := newModel(lines)
	var blocks []Block
	for i, line := range lines {
		bits := m.bits(line)
		if n := len(blocks) - 1; n >= 0 && i-blocks[n].From < maxBlockLines && (form.IsBlank(line) || form.Indent(line) > form.Indent(lines[blocks[n].From])) {
			blocks[n].To, blocks[n].Bits = i+1, max(blocks[n].Bits, bits)
		} else {
			blocks = append(blocks, Block{i, i + 1, bits})
		}
	}
	return blocks
}

// A model counts words in a table indexed by hash. A collision only blurs a score.
type model struct {
	counts []uint32
	shift  uint
	lines  float64
	terms  []term
	// A logarithm costs more than the rest of a word, so recent ones are kept.
	surprisals [128]struct {
		count uint32
		bits  float64
	}
}

// A term is a word, or a short number at a place: after a given word, and so many numbers on.
type term struct {
	hash  uint64
	place uint64 // 0 for a word
}

func newModel(lines []string) *model {
	size := min(bits.Len(uint(len(lines)))+6, 22)
	m := &model{counts: make([]uint32, 1<<size), shift: uint(64 - size), lines: float64(len(lines))}
	for _, line := range lines {
		for _, t := range m.split(line) {
			count := m.count(t.hash)
			if *count++; t.place != 0 {
				*m.count(t.place)++
				if *count == 1 {
					*m.count(^t.place)++ // the distinct values there
				}
			}
		}
	}
	return m
}

func (m *model) count(hash uint64) *uint32 { return &m.counts[hash*0x9e3779b97f4a7c15>>m.shift] }

func (m *model) surprisal(count uint32) float64 {
	known := &m.surprisals[count%uint32(len(m.surprisals))]
	if known.count != count {
		known.count, known.bits = count, max(0, math.Log2(m.lines/float64(count)))
	}
	return known.bits
}

func (m *model) bits(line string) float64 {
	sum, words, rareValue := 0.0, 0, false
	for _, t := range m.split(line) {
		count := *m.count(t.hash)
		if t.place == 0 {
			sum, words = sum+m.surprisal(count), words+1
		} else if total, values := *m.count(t.place), *m.count(^t.place); count*rareShare <= total && values <= 16 {
			rareValue = true
		}
	}
	if rareValue {
		return math.Log2(m.lines)
	}
	return sum / float64(words+1) // the extra word keeps a lone rare word from outranking a rare sentence
}

// split returns line's terms, valid until the next call.
func (m *model) split(line string) []term {
	m.terms = m.terms[:0]
	line = line[:min(len(line), maxLineBytes)]
	place := uint64(1)
	for i := 0; i < len(line); i++ {
		start, digits, hash := i, 0, uint64(0)
		for ; i < len(line); i++ {
			c := line[i]
			if c >= 0xe3 && c <= 0xe9 && i > start { // Chinese and Japanese put no spaces between words
				i--
				break
			}
			if c-'0' < 10 {
				digits++
			} else if !form.IsLetter(c) && c < 0x80 {
				break
			}
			hash = (hash + uint64(c)) * 0x100000001b3
		}
		inValue := start > 0 && (line[start-1] == '/' || line[start-1] == '=') // it varies, so it names no place
		switch n := i - start; {
		case n > 1 && digits == 0:
			if m.terms = append(m.terms, term{hash: hash}); !inValue {
				place = hash
			}
		case digits > 0 && digits == n-2 && line[i-2:i] == "ms": // a time stands out by its size, not its value
			m.terms = append(m.terms, term{place + uint64(max(digits, 3)) + 1, place + 1})
		case n > 0 && digits == n && (!inValue || line[start-1] == '='):
			if place += 0x632be59bd9b4e019; n <= 3 && (start == 0 || line[start-1] != ':' && line[start-1] != '.' || start > 1 && line[start-2]-'0' >= 10) {
				m.terms = append(m.terms, term{hash ^ place, place})
			}
		}
	}
	return m.terms
}
