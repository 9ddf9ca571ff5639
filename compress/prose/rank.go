package prose

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/words"

	"github.com/wring/wring/internal/form"
)

type term struct {
	id     int32
	weight float32
}

// A candidate is a sentence as a vector of its words.
type candidate struct {
	unit  int
	terms []term
	score float64
}

// A view of the usual size holds under a hundredth of this many sentences, so ranking more would not better it.
const mostRanked = 8192

// rank returns about so many sentences at most, the most worth keeping first.
func (d *document) rank(most int) []int {
	candidates, vocabulary := d.candidates(d.shortlist(most))
	for i, centrality := range textRank(candidates, vocabulary) {
		// The root lets what a sentence holds outweigh a small lead in centrality.
		candidates[i].score *= math.Sqrt(centrality)
	}
	best := func(a, b candidate) int {
		if order := cmp.Compare(b.score, a.score); order != 0 {
			return order
		}
		return a.unit - b.unit
	}
	slices.SortFunc(candidates, best)

	// A sentence is worth less once better ones speak for its section, or have used its words.
	taken, said := make([]int, len(d.units)+1), make([]bool, vocabulary)
	for i := range candidates {
		c := &candidates[i]
		fresh := 0.0
		for _, t := range c.terms {
			if !said[t.id] {
				fresh += float64(t.weight * t.weight)
			}
			said[t.id] = true
		}
		section := d.units[c.unit].section + 1
		taken[section]++
		c.score *= (0.3 + math.Min(fresh, 0.4)) / math.Sqrt(math.Sqrt(float64(taken[section])))
	}
	slices.SortFunc(candidates, best)

	order := make([]int, len(candidates))
	for i, c := range candidates {
		order[i] = c.unit
	}
	return order
}

// shortlist returns the sentences, or if there are more than most, the first ones and an even sample of the rest.
func (d *document) shortlist(most int) (units []int) {
	for i := range d.units {
		if d.units[i].kind == sentence {
			units = append(units, i)
		}
	}
	if len(units) <= most {
		return units
	}
	rest := units[most/4:]
	for n := range most - most/4 {
		rest[n] = rest[n*len(rest)/(most-most/4)]
	}
	return units[:most]
}

// candidates scores sentences by their form and place alone. It also returns the number of distinct words.
func (d *document) candidates(units []int) (candidates []candidate, vocabulary int) {
	candidates = make([]candidate, 0, len(units))
	ids := make(map[string]int32, 2*len(units))
	var spread, lastUse []int // of each word: how many sentences hold it, and the last that did
	var negates []bool
	var terms []term
	parts := words.FromString("")
	parents := make(map[string]int, len(units)) // where each sentence last stood
	lead := 2                                   // the first real sentences say what a text is about
	for _, i := range units {
		u := &d.units[i]
		if parent, seen := parents[u.text]; seen && parent == u.parent {
			candidates = append(candidates, candidate{unit: i}) // a repeat has no vote and no score
			continue
		}
		parents[u.text] = u.parent
		text, negated := strings.ToLower(readable(u.text[:min(len(u.text), longestSentence)])), false
		terms = terms[:0]
		for word := range wordsOf(text, parts) {
			id, known := ids[word]
			if !known {
				id = int32(len(spread))
				ids[word], spread, lastUse = id, append(spread, 0), append(lastUse, none)
				negates = append(negates, isNegation(word))
			}
			if lastUse[id] != i {
				spread[id]++
				lastUse[id], terms, negated = i, append(terms, term{id: id}), negated || negates[id]
			}
		}
		score := d.merit(i, text, negated) * min(1, float64(len(terms))/6)
		if lead > 0 && len(terms) >= 5 && 2*len(text) > len(u.text) {
			lead--
			score *= 4
		}
		candidates = append(candidates, candidate{unit: i, terms: slices.Clone(terms), score: score})
	}
	rarity := make([]float32, len(spread))
	for id, holders := range spread {
		rarity[id] = float32(math.Log(float64(len(candidates)+1) / float64(holders)))
	}
	for _, c := range candidates {
		weigh(c.terms, rarity)
	}
	return candidates, len(spread)
}

// wordsOf yields the words and numbers of text, by Unicode's rules. It reuses parts.
func wordsOf(text string, parts *words.Iterator[string]) iter.Seq[string] {
	return func(yield func(string) bool) {
		for field := range strings.FieldsSeq(text) {
			if last := field[len(field)-1]; last == '.' || last == ',' { // neither can end a word
				field = field[:len(field)-1]
			}
			if isPlain(field) { // as most are
				if !yield(field) {
					return
				}
				continue
			}
			for parts.SetText(field); parts.Next(); {
				if r, _ := utf8.DecodeRuneInString(parts.Value()); (unicode.IsLetter(r) || unicode.IsNumber(r)) && !yield(parts.Value()) {
					return
				}
			}
		}
	}
}

// merit scores unit i, whose readable part is text, by what it holds and where it stands.
func (d *document) merit(i int, text string, negated bool) float64 {
	u := &d.units[i]
	score := 1.0
	scale := func(applies bool, factor float64) {
		if applies {
			score *= factor
		}
	}
	scale(negated, 1.4)
	scale(strings.ContainsFunc(strings.TrimLeft(text, "0123456789.) "), unicode.IsDigit), 1.3)
	scale(form.Contains(u.text, "](", "://"), 1.3)
	scale(strings.Contains(text, "`"), 1.15)
	scale(u.opens, 1.3)
	scale(u.section == i-1, 1.4)
	// What leads into code may say that it is the wrong way; what leads into a gap says little.
	beforeCode := i+1 < len(d.units) && d.units[i+1].kind == code && d.units[i+1].shown
	scale(beforeCode, 2)
	scale(!beforeCode && form.HasSuffix(text, ":", "："), 0.5)
	scale(isLinkDefinition(u.text) || strings.Contains(u.text, "[!["), 0.1)
	scale(true, min(1, 1.5*float64(len(text))/float64(len(u.text)))) // mostly markup
	scale(true, min(1, math.Sqrt(200/float64(len(u.text)))))
	return score * (1 + 1/(1+float64(i)/50))
}

// readable returns text without its link targets and tags.
func readable(text string) string {
	if !form.Contains(text, "]", "<") {
		return text
	}
	var b strings.Builder
	for b.Grow(len(text)); ; {
		at := strings.IndexAny(text, "]<")
		if at < 0 || at+1 == len(text) {
			b.WriteString(text)
			return b.String()
		}
		length := 0
		if next := text[at+1]; text[at] == ']' && next == '(' {
			length = skipTo(text[at:], ')')
		} else if text[at] == '<' && (next == '/' || form.IsLetter(next)) {
			length = skipTo(text[at:], '>')
		}
		b.WriteString(text[:at])
		b.WriteByte(' ')
		text = text[at+max(1, length):]
	}
}

// skipTo returns the length of text through closer, or all of it.
func skipTo(text string, closer byte) int {
	return cmp.Or(strings.IndexByte(text, closer)+1, len(text))
}

// weigh gives rare words more weight, and the vector a length of one.
func weigh(terms []term, rarity []float32) {
	var squares float32
	for i, t := range terms {
		terms[i].weight = rarity[t.id]
		squares += rarity[t.id] * rarity[t.id]
	}
	length := float32(math.Sqrt(float64(squares)))
	for i := range terms {
		terms[i].weight /= length
	}
}

// textRank returns each sentence's PageRank in the graph whose edges are cosine similarities.
//
// The graph has quadratically many edges, so it is never built: with the vectors as the
// rows of W it is W·Wᵀ less its diagonal, and one round is two passes over the words.
func textRank(candidates []candidate, vocabulary int) []float64 {
	const damping, rounds = 0.85, 10
	sums := make([]float64, vocabulary)
	// flow replaces each value by the sum of the others, weighted by similarity.
	flow := func(values []float64) {
		clear(sums)
		for i, c := range candidates {
			for _, t := range c.terms {
				sums[t.id] += float64(t.weight) * values[i]
			}
		}
		for i, c := range candidates {
			total := 0.0
			for _, t := range c.terms {
				total += float64(t.weight) * (sums[t.id] - float64(t.weight)*values[i])
			}
			values[i] = max(0, total)
		}
	}
	degrees, ranks := slices.Repeat([]float64{1}, len(candidates)), slices.Repeat([]float64{1}, len(candidates))
	flow(degrees)
	for range rounds {
		for i := range ranks {
			ranks[i] /= max(degrees[i], 1e-6)
		}
		flow(ranks)
		for i := range ranks {
			ranks[i] = 1 - damping + damping*ranks[i]
		}
	}
	return ranks
}

// isNegation knows the commonest negations of widely written languages, in lower case.
func isNegation(word string) bool {
	switch word {
	case "no", "not", "never", "none", "nor", "neither", "nothing", "cannot", "without", "unless", "except",
		"nicht", "kein", "keine", "nie", "niemals", "ohne", "ne", "pas", "jamais", "sans", "nunca", "não", "non", "niet", "geen",
		"не", "нет", "нельзя", "никогда", "без", "δεν", "μην", "değil", "không", "tidak", "jangan", "لا", "ليس", "لم", "لن", "לא", "אין", "नहीं",
		"不", "没", "沒", "无", "無", "未", "勿", "禁":
		return true
	}
	return form.HasSuffix(word, "n't", "n’t") || form.Contains(word, "않", "없")
}
