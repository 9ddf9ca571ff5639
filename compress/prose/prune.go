package prose

import (
	"iter"
	"strings"

	"github.com/wring/wring/internal/form"
)

// prune drops comments, and from English sentences the words that carry least.
// Other languages keep theirs: without a word list, a common word may be a negation.
func (d *document) prune() {
	const bytesPerThe = 1000
	english := strings.Count(d.source, " the ")*bytesPerThe >= len(d.source)
	inString := false // an earlier part of the code block may have opened one
	for i := range d.units {
		u := &d.units[i]
		if u.kind == code {
			inString = inString && !u.opens || form.Contains(strings.TrimLeft(u.text, " \t`"), "`", `"""`, "'''", "<<")
		}
		switch {
		case u.required:
		case u.kind == code && !inString:
			u.text, u.pruned = withoutComments(u.text, u.language)
		case u.kind == sentence && len(u.text) <= longestSentence:
			if u.text, u.pruned = withoutHTMLComments(u.text); english {
				text, pruned := withoutFiller(u.text)
				u.text, u.pruned = text, u.pruned+pruned
			}
		}
	}
}

// withoutHTMLComments also returns how many words the comments held.
func withoutHTMLComments(text string) (rest string, words int) {
	before, after, _ := strings.Cut(text, "<!--")
	inside, after, closed := strings.Cut(after, "-->")
	if !closed || strings.Contains(before, "`") || form.IsBlank(before+after) {
		return text, 0
	}
	after, words = withoutHTMLComments(after)
	return form.Trim(strings.TrimRight(before, " ") + " " + form.Trim(after)), words + len(strings.Fields(inside))
}

// withoutComments drops the comments of a language that it knows, but not directives or the results of examples.
func withoutComments(text, language string) (rest string, comments int) {
	mark := commentMark(language)
	if mark == "" {
		return text, 0
	}
	var kept []string
	for line := range strings.SplitSeq(text, "\n") {
		before, remark, found := strings.Cut(" "+line, mark+" ")
		if block := form.Trim(line); mark == "//" && strings.HasPrefix(block, "/* ") && strings.Index(block, "*/") == len(block)-2 {
			before, remark, found = " ", block[3:], true
		}
		switch {
		case !found || !form.HasSuffix(before, " ", "\t") || strings.ContainsAny(before, `"'`) || !isRemark(remark):
			kept = append(kept, line)
			continue
		case !form.IsBlank(before):
			kept = append(kept, strings.TrimRight(before[1:], " \t"))
		}
		comments++
	}
	if kept == nil {
		return text, 0
	}
	return strings.Join(kept, "\n"), comments
}

// isRemark tells words from "=> 3", "type: ignore" and a command after a root prompt.
func isRemark(text string) bool {
	first, _, several := strings.Cut(text, " ")
	return several && isPlain(first) && !form.Contains(text, " -", "=")
}

func commentMark(language string) string {
	switch language {
	case "go", "c", "cpp", "c++", "cs", "csharp", "java", "kotlin", "swift", "rust", "rs", "scala", "dart", "php", "proto",
		"js", "javascript", "mjs", "cjs", "jsx", "ts", "typescript", "tsx", "jsonc", "json5":
		return "//"
	case "sh", "bash", "zsh", "shell", "python", "py", "ruby", "rb", "perl", "r", "yaml", "yml", "toml", "make", "makefile", "dockerfile", "powershell":
		return "#"
	case "sql", "lua", "haskell":
		return "--"
	}
	return ""
}

// withoutFiller drops articles and filler from an English sentence, and returns how many words went.
func withoutFiller(text string) (rest string, dropped int) {
	var b strings.Builder
	at, previous := 0, ""
	for start, word := range freeWords(text) {
		if start < at {
			continue
		}
		if filler := fillerAt(text[start:], previous); filler != "" {
			b.WriteString(text[at:start])
			at, dropped = start+len(filler), dropped+strings.Count(filler, " ")
		}
		previous = word
	}
	return b.String() + text[at:], dropped
}

// fillerAt returns the words, with their spaces, that text can start without.
func fillerAt(text, previous string) string {
	if isNegation(strings.ToLower(previous)) { // "not really", "not the only"
		return ""
	}
	if startsUpper(text) && previous != "" && previous != "-" && previous != "*" { // part of a name
		return ""
	}
	lower := strings.ToLower(text[:1]) + text[1:min(len(text), 40)]
	if strings.HasPrefix(lower, "in order to ") {
		return text[:len("in order ")]
	}
	for _, phrase := range [...]string{"please note that ", "it is worth noting that ", "it should be noted that ", "it is important to note that ", "keep in mind that ", "as a matter of fact, ", "needless to say, ", "of course, "} {
		if strings.HasPrefix(lower, phrase) {
			return text[:len(phrase)]
		}
	}
	word, rest, _ := strings.Cut(lower, " ")
	next, _, _ := strings.Cut(rest, " ")
	if next == "" || startsUpper(next) || !form.IsLetter(next[0]) {
		return ""
	}
	switch word {
	case "a":
		switch next {
		case "few", "little", "is", "and", "or", "to", "in", "has", "with": // "a few", or a variable
			return ""
		}
	case "an", "the", "please", "basically", "actually", "really", "simply", "very", "quite", "obviously", "essentially",
		"basically,", "actually,", "obviously,", "essentially,":
	default:
		return ""
	}
	return text[:len(word)+1]
}

// freeWords yields the words of text, split at blanks, that are outside code, quotes, brackets and tags.
func freeWords(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		at, depth, inCode, inQuotes := 0, 0, false, false
		for word := range strings.FieldsSeq(text) {
			at += strings.Index(text[at:], word)
			if depth <= 0 && !inCode && !inQuotes && !yield(at, word) {
				return
			}
			at += len(word)
			for i, r := range word {
				switch {
				case r == '`' && (i == 0 || word[i-1] != '`'):
					inCode = !inCode
				case inCode:
				case r == '"':
					inQuotes = !inQuotes
				case r == '[' || r == '<' || r == '“':
					depth++
				case r == ']' || r == '>' || r == '”':
					depth = max(0, depth-1)
				}
			}
		}
	}
}

// isPlain reports whether word is made of ASCII letters alone.
func isPlain(word string) bool {
	for _, c := range []byte(word) {
		if !form.IsLetter(c) {
			return false
		}
	}
	return word != ""
}
