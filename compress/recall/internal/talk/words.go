package talk

import (
	"strings"
	"unicode"

	"github.com/wring/wring/internal/form"
)

// A word is a token of a sentence. The second half of a contraction and a colon have no text of their own.
type word struct {
	text string // as written, with its punctuation
	norm string // what rules compare; code keeps a backtick, so that it is never a cue
}

const punctuation = ".,;:!?()[]\"'*_“”…"

// mostWords ends a sentence, since the time to read one grows with the square of its words.
const mostWords = 500

// sentences splits a line into sentences of words.
func sentences(line string) [][]word {
	var all [][]word
	var current []word
	inCode := false
	for text := range strings.FieldsSeq(line) {
		norm := strings.ToLower(strings.Trim(text, punctuation))
		if inCode {
			norm = "`" + norm
		}
		inCode = inCode != (strings.Count(text, "`")%2 == 1)
		stem, ending := splitContraction(norm)
		current = append(current, word{text, stem})
		if ending != "" {
			current = append(current, word{"", ending})
		}
		switch end := strings.TrimRight(text, `)"'”`); {
		case len(current) >= mostWords:
			all, current = append(all, current), nil
		case inCode:
		case strings.HasSuffix(end, ":"):
			current = append(current, word{"", ":"})
		case form.HasSuffix(end, ".", "!", "?") && !among(norm, "e.g i.e vs cf al approx"):
			all, current = append(all, current), nil
		}
	}
	if len(current) > 0 {
		all = append(all, current)
	}
	return all
}

func splitContraction(norm string) (stem, ending string) {
	switch norm {
	case "won't":
		return "will", "not"
	case "can't", "cannot":
		return "can", "not"
	case "dont":
		return "do", "not"
	case "lets":
		return "let's", ""
	case "it's", "that's", "there's", "here's", "what's", "everything's", "something's":
		return norm[:len(norm)-2], "is"
	}
	for _, pair := range [...][2]string{{"n't", "not"}, {"'ll", "will"}, {"'ve", "have"}, {"'re", "are"}, {"'m", "am"}, {"'d", "would"}} {
		if stem, ok := strings.CutSuffix(norm, pair[0]); ok {
			return stem, pair[1]
		}
	}
	return norm, ""
}

func join(words []word) string {
	var text strings.Builder
	for _, w := range words {
		if w.text != "" {
			text.WriteString(w.text + " ")
		}
	}
	return strings.Trim(strings.ReplaceAll(text.String(), "`", ""), " ,;:!?—–")
}

// among reports whether s is one of the words of list.
func among(s, list string) bool {
	for at := 0; s != ""; at++ {
		i := strings.Index(list[at:], s)
		if i < 0 {
			break
		}
		at += i
		if end := at + len(s); (at == 0 || list[at-1] == ' ') && (end == len(list) || list[end] == ' ') {
			return true
		}
	}
	return false
}

const stopWords = "a an the this that these those it its them they i we you me us my our your of in on at to for from with by as into and or but " +
	"is are was were be been am has have had do does did will would should can could not no so then now here there also just all both some any " +
	"everything something one thing things stuff please yet too again still already up out over what which how why following"

// plainVerbs say that something was done or is to be done, but not what.
const plainVerbs = "add fix implement creat updat mak mad don complet finish use used using work writ wrot written build built set chang modifi resolv " +
	"issu problem bug task file new few several"

// Terms returns the distinct stems of the words that carry text's meaning, in order.
func Terms(text string) []string {
	var terms []string
	seen := map[string]bool{}
	for part := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if term := stem(part); (len(part) > 1 || form.IsNumber(part)) && !among(part, stopWords) && !among(term, plainVerbs) && !seen[term] {
			terms, seen[term] = append(terms, term), true
		}
	}
	return terms
}

func stem(s string) string {
	if s == "postgresql" {
		s = "postgres"
	}
	for _, suffix := range [...]string{"ing", "ed", "es", "s", "e"} {
		if cut, ok := strings.CutSuffix(s, suffix); ok && len(cut) >= 3 && (suffix != "s" || !strings.HasSuffix(cut, "s")) {
			return cut
		}
	}
	return s
}
