package view

import (
	"slices"
	"strings"

	"github.com/wring/wring/internal/parallel"
	"github.com/wring/wring/internal/terminal"
)

const minPartBytes = 256 << 10

// A part is some whole lines of the text, read on one core.
type part struct {
	from, to       int
	before         int // the lines of the text before it
	lines          []line
	bytes          int
	findings       []finding
	stamps, frames int
}

// New returns the view of text as a terminal or a log viewer would show it:
// without escape sequences and, unless the mode is lossless, without
// overwritten progress and a log collector's timestamps.
func New(text string, info Info) *View {
	parts, all := cutIntoParts(text)
	cleaner := terminal.NewCleaner(text, info.Lossless())
	parallel.Each(len(parts), func(i int) {
		p := &parts[i]
		p.read(text[p.from:p.to], cleaner.Part(text, p.from, p.to))
		p.findings = findingsIn(p.lines, info)
	})

	v := &View{info: info, newline: strings.HasSuffix(text, "\n"), lines: all}
	var lines [][]line
	var findings []finding
	shown, stamps, frames := 0, 0, 0
	for _, p := range parts {
		for _, f := range p.findings {
			f.line += shown
			findings = append(findings, f)
		}
		lines, shown, v.bytes = append(lines, p.lines), shown+len(p.lines), v.bytes+p.bytes
		stamps, frames = stamps+p.stamps, frames+p.frames
	}
	if body := strings.TrimSuffix(text, "\n"); shown > len(all) { // some part has outgrown its share
		v.lines = slices.Concat(lines...)
	} else if v.bytes == len(body)+1 {
		v.whole = body
	}
	v.cleaned = v.bytes < len(text)
	if stamps > 0 {
		v.omissions = tally(v.omissions, "timestamps", stamps)
	}
	if frames > 0 {
		v.omissions = tally(v.omissions, "progress updates", frames)
	}
	v.noteFacts(findings)
	return v
}

// cutIntoParts gives each part its share of all, which has room for each line of text.
func cutIntoParts(text string) (parts []part, all []line) {
	count := 0
	for from := 0; from < len(text); {
		to := len(text)
		if end := strings.IndexByte(text[min(from+minPartBytes, to):], '\n'); end >= 0 {
			to = from + minPartBytes + end + 1
		}
		parts = append(parts, part{from: from, to: to, before: count})
		count, from = count+1+strings.Count(text[from:to-1], "\n"), to
	}
	all = make([]line, count)
	for i, p := range slices.Backward(parts) {
		parts[i].lines, count = all[p.before:p.before:count], p.before
	}
	return parts, all
}

func (p *part) read(text string, cleaner *terminal.Cleaner) {
	lines, size, number := p.lines, 0, int32(p.before)
	var shown []string
	for raw := range strings.Lines(text) {
		number++
		shown = cleaner.Append(shown[:0], strings.TrimSuffix(raw, "\n"))
		for _, s := range shown {
			lines, size = append(lines, line{text: s, first: number, last: number}), size+len(s)+1
		}
	}
	p.lines, p.bytes, p.stamps, p.frames = lines, size, cleaner.Stamps, cleaner.Frames
}
