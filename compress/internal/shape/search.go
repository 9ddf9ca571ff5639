package shape

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/wring/wring/compress/view"
	"github.com/wring/wring/internal/form"
)

// Past the budget, a hit shows this many bytes of its line.
const maxHitBytes = 200

// A searchFile is one file's lines in a search tool's output.
type searchFile struct {
	path  string
	lines []searchLine
}

type searchLine struct {
	label   string // "12:" for a hit, "12-" for context, or "" without numbers
	text    string
	context bool
	rank    int // past the budget, the hits of lowest rank are shown
}

// search groups hits under their files. Past the budget it shows definitions
// first, then a hit from each file, and counts the rest file by file.
func search(d *view.Draft) {
	for from := 0; from < d.Len(); from++ {
		files, to := readHits(d, from)
		if files == nil {
			for d.Line(from) == "--" && d.Line(from+1) == "--" && d.Fact(from) == "" { // each would be read to the same end
				from++
			}
			continue
		}
		root := ""
		if _, later := form.CutHit(d.Line(to + 1)); !later {
			root = sharedFolder(d, searchPaths(files))
		}
		text, plainlyOver := "", d.Over() && to-from > d.Len()/8 && (to-from > d.Budget || hitBytes(files) >= d.Budget*mostBytesPerToken) // each line costs a token or more
		if !plainlyOver {
			text = writeHits(files, root)
		}
		if plainlyOver || !fitsBudget(d, text) && to-from > d.Len()/8 {
			text = sampleHits(d, files, root)
		}
		rewrite(d, from, to, text)
		from = to - 1
	}
}

func hitBytes(files []searchFile) (size int) {
	for _, f := range files {
		for _, l := range f.lines {
			size += len(l.label) + len(l.text)
		}
	}
	return size
}

func searchPaths(files []searchFile) []string {
	paths := make([]string, len(files))
	for i, f := range files {
		paths[i] = f.path
	}
	return paths
}

// readHits reads lines with a path before each, under a heading, or from one unnamed file.
func readHits(d *view.Draft, from int) (files []searchFile, to int) {
	add := func(path string, l searchLine) {
		if len(files) == 0 || files[len(files)-1].path != path {
			files = append(files, searchFile{path: path})
		}
		files[len(files)-1].lines = append(files[len(files)-1].lines, l)
	}
	heading, last, headed := "", "", true
	for i := from; i < d.Len() && d.Fact(i) == ""; i++ {
		line := d.Line(i)
		if l, ok := numbered(line); ok && headed {
			add(heading, l)
		} else if _, ok := numbered(d.Line(i + 1)); ok && form.IsPath(line) && !strings.Contains(line, ":") {
			heading, headed = line, true
			continue
		} else if line == "--" || line == "" && heading != "" {
			continue
		} else if path, l, ok := pathLine(d, i, last); ok {
			add(path, l)
			last, headed = path, false
		} else {
			break
		}
		to = i + 1
	}
	return files, to
}

func numbered(s string) (searchLine, bool) {
	n := form.Digits(s)
	if n == 0 || !form.HasPrefix(s[n:], ":", "-") {
		return searchLine{}, false
	}
	return searchLine{label: s[:n+1], text: s[n+1:], context: s[n] == '-'}, true
}

// pathLine reads a hit, or a context line of the file of the last hit or the next.
func pathLine(d *view.Draft, i int, last string) (string, searchLine, bool) {
	const maxContext = 100
	line := d.Line(i)
	context := func(path string) (searchLine, bool) {
		rest, ok := strings.CutPrefix(line, path)
		l, isNumbered := numbered(strings.TrimPrefix(rest, "-"))
		return l, ok && path != "" && strings.HasPrefix(rest, "-") && isNumbered && l.context
	}
	if l, ok := context(last); ok {
		return last, l, true
	}
	for j := i; j < i+maxContext && (j == i || strings.Contains(line, "-")); j++ {
		hit, ok := form.CutHit(d.Line(j))
		if !ok {
			continue
		}
		if l, ok := context(hit.Path); ok {
			return hit.Path, l, true
		}
		if j == i && hit.Line != "" {
			return hit.Path, searchLine{label: line[len(hit.Path)+1 : len(line)-len(hit.Text)], text: hit.Text}, true
		}
	}
	hit, ok := form.CutHit(line)
	return hit.Path, searchLine{text: hit.Text}, ok
}

func writeHits(files []searchFile, root string) string {
	var b strings.Builder
	b.WriteString(folderHeading(root))
	for _, f := range files {
		writeFile(&b, f.path[len(root):], f.lines)
		b.WriteByte('\n')
	}
	return b.String()
}

func writeFile(b *strings.Builder, path string, lines []searchLine) {
	b.WriteString(path)
	for i, l := range lines {
		switch {
		case path == "" && i == 0:
		case path != "" && len(lines) == 1:
			b.WriteByte(':')
		case l.label == "":
			b.WriteString("\n ")
		default:
			b.WriteByte('\n')
		}
		b.WriteString(l.label)
		b.WriteString(l.text)
	}
}

// sampleHits spends most of the target on the best hits, and the rest on naming the other files.
func sampleHits(d *view.Draft, files []searchFile, root string) string {
	total := rankHits(files)
	named := 0
	var shown []searchLine
	write := func(size int) string {
		var b, rest strings.Builder
		b.WriteString(folderHeading(root))
		others := 0
		for _, f := range files {
			shown = shown[:0]
			for _, l := range f.lines {
				if l.rank < size {
					shown = append(shown, l)
				}
			}
			if len(shown) == 0 {
				if others++; others <= named {
					fmt.Fprintf(&rest, " %s [%d]", f.path[len(root):], len(f.lines))
				}
				continue
			}
			writeFile(&b, f.path[len(root):], shown)
			if more := len(f.lines) - len(shown); more > 0 {
				fmt.Fprintf(&b, " [+%d]", more)
			}
			b.WriteByte('\n')
		}
		if others > 0 {
			fmt.Fprintf(&b, "[hits in %d more files]%s\n", others, rest.String())
		}
		return b.String()
	}
	size := fit(d, total, write)
	if len(files) > size {
		size = size * 2 / 3
		named = fit(d, len(files), func(n int) string { named = n; return write(size) })
	}
	d.Report(total-size, "hits")
	if size == total {
		d.Report(1, "set of context and long lines")
	}
	return write(size)
}

// rankHits drops context, shortens the hits and orders them. It returns their number.
func rankHits(files []searchFile) int {
	type ranked struct {
		line         *searchLine
		class, place int
	}
	var hits []ranked
	for i := range files {
		files[i].lines = slices.DeleteFunc(files[i].lines, func(l searchLine) bool { return l.context })
	}
	term := commonTerm(files)
	for _, f := range files {
		minor := form.Contains(f.path, "test", "spec", "vendor/", "node_modules/")
		for n := range f.lines {
			l := &f.lines[n]
			l.text = clipHit(form.Trim(l.text), term)
			class := 2 + 2*n
			if defines(l.text, term) {
				class = 0
			}
			if minor || form.HasPrefix(l.text, "//", "#", "*") {
				class++
			}
			hits = append(hits, ranked{l, class, len(hits)})
		}
	}
	slices.SortFunc(hits, func(a, b ranked) int { return cmp.Or(a.class-b.class, a.place-b.place) })
	for rank, hit := range hits {
		hit.line.rank = rank
	}
	return len(hits)
}

func isNotName(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// commonTerm guesses what was searched for: the longest name that at least half of the first hits hold.
func commonTerm(files []searchFile) string {
	const enough = 200
	counts, lines := make(map[string]int, 2*enough), 0
	var words []string
	for _, f := range files[:min(len(files), enough)] {
		for _, l := range f.lines[:min(len(f.lines), 1+enough/len(files))] {
			lines++
			words = slices.AppendSeq(words[:0], strings.FieldsFuncSeq(l.text[:min(len(l.text), 4*maxHitBytes)], isNotName))
			slices.Sort(words)
			for _, word := range slices.Compact(words) {
				counts[word]++
			}
		}
	}
	term := ""
	for word, count := range counts {
		if count*2 >= lines && cmp.Or(len(word)-len(term), cmp.Compare(word, term)) > 0 {
			term = word
		}
	}
	return term
}

// defines reports whether text declares term or, if that is unknown, anything.
func defines(text, term string) bool {
	before, after, found := strings.Cut(text, term)
	if !found {
		return false
	}
	switch {
	case term == "":
		before = text
	case before == "":
		return form.HasPrefix(form.Trim(after), "= ", ":= ")
	case strings.HasPrefix(before, "func ("):
		return strings.HasSuffix(before, ") ")
	}
	if form.HasPrefix(text, "//", "# ", "*") {
		return false
	}
	if term != "" { // only the word before it counts
		before = strings.TrimRightFunc(before, isNotName)
		before = before[len(strings.TrimRightFunc(before, func(r rune) bool { return !isNotName(r) })):]
	}
	left := 3
	for word := range strings.FieldsFuncSeq(before, isNotName) {
		switch word {
		case "func", "def", "fn", "function", "fun", "class", "struct", "enum", "interface", "trait", "type", "var", "const", "let", "define", "module":
			return true
		}
		if left--; left == 0 {
			break
		}
	}
	return false
}

// clipHit keeps the part of a long line around term.
func clipHit(text, term string) string {
	if len(text) <= maxHitBytes {
		return text
	}
	from := max(0, strings.Index(text, term)-maxHitBytes/3)
	part := strings.ToValidUTF8(text[from:min(len(text), from+maxHitBytes)], "")
	if from > 0 {
		part = "[...]" + part
	}
	if from+maxHitBytes < len(text) {
		part += "[...]"
	}
	return part
}
