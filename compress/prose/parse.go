package prose

import (
	"slices"
	"strings"

	"github.com/wring/wring/internal/form"
)

type kind uint8

const (
	sentence kind = iota // or a table row
	heading
	code // a few lines of a block
	fenceEnd
	comment
)

const (
	none      = -1
	codeLines = 10 // in one unit, so that a long block can be shown in part

	longUnitBytes = 512
)

// A unit is what is kept or left out whole.
type unit struct {
	kind        kind
	opens       bool // it starts its block
	required    bool
	shown       bool
	text        string
	language    string // of fenced code
	start, end  int    // bytes of the source
	first, last int    // lines of the source
	level       int    // a heading's depth, or how many units of its block precede code
	section     int    // its heading, or none
	parent      int    // the unit without which it would mislead, or none
	closer      int    // the fence that closes the block which it opens, or 0
	pruned      int    // words or comments dropped from text
}

type document struct {
	source string
	lines  []string
	units  []unit
}

// An opener is a heading or an outer block, under which later blocks may stand.
type opener struct{ unit, depth int }

type parser struct {
	document
	starts   []int // of each line, and one past the source's end
	headings []opener
	outer    []opener
	markdown bool // headings are marked, so none has to be guessed
}

func parse(text string) document {
	text = strings.TrimPrefix(text, "\ufeff")
	p := parser{document: document{source: text, lines: strings.Split(text, "\n")}}
	p.markdown = strings.HasPrefix(text, "# ") || strings.Contains(text, "\n## ")
	p.starts = make([]int, len(p.lines)+1)
	for i, line := range p.lines {
		p.starts[i+1] = p.starts[i] + len(line) + 1
	}
	p.units = make([]unit, 0, len(text)/longUnitBytes+1)
	for i := 0; i < len(p.lines); {
		i = p.block(i)
	}
	return p.document
}

func (p *parser) line(i int) string {
	if i < 0 || i >= len(p.lines) {
		return ""
	}
	return p.lines[i]
}

// until returns the first line after i that stop accepts, or the number of lines.
func (p *parser) until(i int, stop func(int) bool) int {
	for i++; i < len(p.lines); i++ {
		if stop(i) {
			break
		}
	}
	return i
}

// block reads the block that starts at line i, and returns the line after it.
func (p *parser) block(i int) int {
	line := form.Trim(p.lines[i])
	if line == "" {
		return i + 1
	}
	if level, end := p.heading(i); level > 0 {
		p.headings, p.outer = closeTo(p.headings, level), nil
		at := p.addLines(unit{kind: heading, opens: true, level: level, parent: top(p.headings)}, i, end)
		p.headings = append(p.headings, opener{at, level})
		return end
	}
	depth := indent(p.lines[i])
	p.outer = closeTo(p.outer, depth)
	u := unit{opens: true, parent: max(top(p.outer), top(p.headings))}
	switch {
	case fence(line) != "":
		return p.fenced(u, i)
	case strings.HasPrefix(line, "<!--"):
		end := min(len(p.lines), 1+p.until(i-1, func(j int) bool { return strings.Contains(p.lines[j], "-->") }))
		u.kind = comment
		if !strings.HasSuffix(form.Trim(p.lines[end-1]), "-->") {
			p.paragraph(unit{opens: true, parent: u.parent}, i, end)
		} else {
			p.addLines(u, i, end)
		}
		return end
	case line[0] == '|' || isTableRule(p.line(i+1)):
		return p.table(u, i)
	case p.isIndentedCode(i):
		end := p.until(i, func(j int) bool {
			return form.IsBlank(p.lines[j]) && form.IsBlank(p.line(j+1)) || !form.IsBlank(p.lines[j]) && indent(p.lines[j]) < depth
		})
		p.code(u, i, end)
		return end
	}
	end := p.until(i, func(j int) bool { return p.interrupts(j) || j == i+1 && p.isLabel(i) })
	p.outer = append(p.outer, opener{len(p.units), depth})
	p.paragraph(u, i, end)
	return end
}

func closeTo(open []opener, depth int) []opener {
	for len(open) > 0 && open[len(open)-1].depth >= depth {
		open = open[:len(open)-1]
	}
	return open
}

func top(open []opener) int {
	if len(open) == 0 {
		return none
	}
	return open[len(open)-1].unit
}

func (p *parser) add(u unit) int {
	u.text, u.section = p.source[u.start:u.end], top(p.headings)
	if len(p.units) == cap(p.units) { // as many more as the text so far suggests: append would copy a long slice many times
		p.units = slices.Grow(p.units, len(p.units)/8+int(int64(len(p.units))*int64(len(p.source)-u.start)/int64(u.start+1)))
	}
	p.units = append(p.units, u)
	return len(p.units) - 1
}

func (p *parser) addLines(u unit, from, to int) int {
	u.start, u.end, u.first, u.last = p.starts[from], p.starts[to]-1, from, to-1
	return p.add(u)
}

func (p *parser) fenced(u unit, i int) int {
	line := form.Trim(p.lines[i])
	mark := fence(line)
	u.language, _, _ = strings.Cut(strings.ToLower(form.Trim(line[len(mark):])), " ")
	end := p.until(i, func(j int) bool {
		line := form.Trim(p.lines[j])
		return strings.HasPrefix(line, mark) && form.Only(line, mark[:1])
	})
	first := len(p.units)
	p.code(u, i, end)
	if end < len(p.lines) {
		closer := p.addLines(unit{kind: fenceEnd, parent: first}, end, end+1)
		p.units[first].closer = closer
	}
	return end + 1
}

func (p *parser) code(u unit, from, to int) {
	u.kind = code
	for first := len(p.units); from < to; u.level++ {
		end := from + codeLines
		if to-end < codeLines/2 {
			end = to
		}
		p.addLines(u, from, end)
		from, u.opens, u.parent = end, false, first
	}
}

// table adds each row under the header.
func (p *parser) table(u unit, i int) int {
	end := i + 1
	if isTableRule(p.line(end)) {
		end++
	}
	header := p.addLines(u, i, end)
	for ; strings.Contains(p.line(end), "|") && !p.isMarked(end); end++ {
		p.addLines(unit{parent: header}, end, end+1)
	}
	return end
}

// paragraph adds the sentences of the lines from..to-1. Those of a list item stand under its first.
func (p *parser) paragraph(u unit, from, to int) {
	first, item := len(p.units), isItem(form.Trim(p.lines[from]))
	offset, line := p.starts[from], from
	lineOf := func(at int) int {
		for p.starts[line+1] <= at {
			line++
		}
		return line
	}
	for start, end := range sentencesOf(p.source[offset : p.starts[to]-1]) {
		u.start, u.end = offset+start, offset+end
		u.first, u.last = lineOf(u.start), lineOf(u.end-1)
		p.add(u)
		if u.opens = false; item {
			u.parent = first
		}
	}
}
