package view

import (
	"iter"
	"unicode"
	"unicode/utf8"

	"github.com/wring/wring/internal/form"
)

// A wordSet holds the words that a rewrite writes, and which of them are accounted for.
type wordSet struct {
	places    map[string]int // in accounted
	accounted []bool         // by the source, or by a bracket
	pending   int            // how many are not
	// These spare most words of a long source a look-up.
	held, awaited sketch
	sketched      int // how many words awaited holds
}

// A sketch is a set of words that may hold others too.
type sketch [32]uint64

func sketchBit(word string) (index, bit uint64) {
	n := uint64(len(word))
	hash := (n<<32 | uint64(word[0])<<24 | uint64(word[n/2])<<16 | uint64(word[(n-1)*3/4])<<8 | uint64(word[n-1])) * 0x9e3779b97f4a7c15
	return hash >> 59, 1 << (hash >> 53 & 63)
}

func (s *sketch) add(word string) {
	index, bit := sketchBit(word)
	s[index] |= bit
}

func (s *sketch) mayHave(word string) bool {
	index, bit := sketchBit(word)
	return s[index]&bit != 0
}

func (s *wordSet) reset(textBytes int) {
	const small, bytesPerWord, mostExpected = 64, 16, 4096
	if s.places == nil || len(s.places) > small || textBytes > small*bytesPerWord {
		s.places = make(map[string]int, min(textBytes/bytesPerWord, mostExpected))
	}
	clear(s.places)
	*s = wordSet{places: s.places, accounted: s.accounted[:0]}
}

// add notes a use of word. One that stands only in brackets needs no source.
func (s *wordSet) add(word string, bracketed bool) {
	place, seen := s.places[word]
	if !seen {
		place, s.accounted = len(s.accounted), append(s.accounted, true)
		s.places[word] = place
		s.held.add(word)
	}
	if !bracketed && s.accounted[place] {
		s.accounted[place] = false
		s.pending, s.sketched = s.pending+1, s.sketched+1
		s.awaited.add(word)
	}
}

// settle marks word as accounted for, and reports whether it was pending.
func (s *wordSet) settle(word string) bool {
	if word == "" || !s.awaited.mayHave(word) {
		return false
	}
	place, ok := s.places[word]
	return ok && s.settleAt(place)
}

func (s *wordSet) settleAt(place int) bool {
	if s.accounted[place] {
		return false
	}
	s.accounted[place] = true
	s.pending--
	return true
}

// sharpen takes settled words out of the sketch, each time that most of those in it are.
func (s *wordSet) sharpen() {
	if s.pending*16 > s.sketched {
		return
	}
	s.awaited, s.sketched = sketch{}, s.pending
	for word, place := range s.places {
		if !s.accounted[place] {
			s.awaited.add(word)
		}
	}
}

// account settles the words that source holds, and reports whether it holds others too.
func (s *wordSet) account(source string) (lossy bool) {
	for start, word := range words(source) {
		escaped := start > 0 && source[start-1] == '\\'
		if lossy && !escaped {
			s.settle(word)
		} else if place, ok := s.find(word); ok {
			s.settleAt(place)
		} else if lossy = true; escaped {
			s.settle(unescaped(word))
		}
		if lossy && s.pending == 0 {
			break
		} else if lossy {
			s.sharpen()
		}
	}
	return lossy
}

func (s *wordSet) find(word string) (place int, ok bool) {
	if s.held.mayHave(word) {
		place, ok = s.places[word]
	}
	return place, ok
}

// unescaped returns what is left of a word after a backslash without its escape, as of `\nword`.
func unescaped(word string) string {
	if word[0] == 'u' && len(word) >= 5 {
		return word[5:]
	}
	return word[1:]
}

// words yields each run of letters, digits and underscores, with its position. Any byte past ASCII is a letter,
// unless it belongs to a sign such as a box-drawing character.
func words(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for i := 0; i < len(text); {
			start, size := i, 1
			for i < len(text) {
				if c := text[i]; form.IsLetter(c) || c-'0' < 10 || c == '_' {
					i++
					continue
				} else if c < utf8.RuneSelf {
					size = 1
					break
				}
				var r rune
				if r, size = utf8.DecodeRuneInString(text[i:]); r != unicode.ReplacementChar && !unicode.IsLetter(r) && !unicode.IsNumber(r) {
					break
				}
				i += size
			}
			if i > start && !yield(start, text[start:i]) {
				return
			}
			i += size
		}
	}
}
