package terminal

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"github.com/wring/wring/internal/template"
)

const (
	bom = "\ufeff"

	// StepHeading starts the line that states a CI step's label once, in place of a prefix on each of its lines.
	StepHeading = "[step] "
)

// A Cleaner turns the lines of one output into what a reader should see.
type Cleaner struct {
	Frames int // overwritten progress frames dropped so far
	Stamps int // collectors' timestamps dropped so far

	lossless bool
	stamped  bool
	crLines  bool // carriage returns end lines here, as in old Mac files
	plain    bool // there is nothing to clean
	label    string
	scanner  template.Scanner
	previous []byte
}

// NewCleaner prepares to clean text. A lossless Cleaner drops no visible character.
func NewCleaner(text string, lossless bool) *Cleaner {
	return &Cleaner{
		lossless: lossless,
		stamped:  !lossless && Stamped(text),
		crLines:  !strings.HasPrefix(text, "\r") && !strings.Contains(strings.TrimSuffix(text, "\n"), "\n"),
	}
}

// Part returns a Cleaner for text[from:to], whole lines of the text that c was made for.
func (c *Cleaner) Part(text string, from, to int) *Cleaner {
	part := &Cleaner{lossless: c.lossless, stamped: c.stamped, crLines: c.crLines}
	if lines := text[from:to]; !c.stamped {
		part.plain = !strings.Contains(lines, "\x1b") && !strings.Contains(lines, "\r") && !strings.Contains(lines, bom)
		return part
	}
	const reach = 64 << 10 // past which a step's heading is given again
	for end := from - 1; end >= 0 && from-end < reach; {
		start := strings.LastIndexByte(text[:end], '\n') + 1
		if label, _, ok := cutStamp(strings.TrimPrefix(text[start:end], bom)); ok {
			part.label = label
			break
		}
		end = start - 1
	}
	return part
}

// Append appends what the next line, given without its newline, shows.
func (c *Cleaner) Append(dst []string, line string) []string {
	if c.plain {
		return append(dst, line)
	}
	return c.appendCleaned(dst, line)
}

func (c *Cleaner) appendCleaned(dst []string, line string) []string {
	line = strings.TrimPrefix(line, bom)
	if c.stamped {
		if label, rest, ok := cutStamp(line); ok {
			if label != c.label && label != "" {
				dst = append(dst, StepHeading+label)
			}
			c.Stamps++
			c.label, line = label, strip(rest, "^[") // gh prints escapes in caret notation
		}
	}
	line = strings.TrimRight(Strip(line), "\r")
	for {
		frame, rest, overwritten := strings.Cut(line, "\r")
		if !overwritten {
			return append(dst, frame)
		}
		switch next, _, _ := strings.Cut(rest, "\r"); {
		case strings.TrimSpace(frame) == "":
		case !c.lossless && c.isProgress(frame, next):
			c.Frames++
		default:
			dst = append(dst, frame)
		}
		line = rest
	}
}

// isProgress reports whether frame only reported progress. Any other text stays, though a screen would have hidden it.
func (c *Cleaner) isProgress(frame, next string) bool {
	if lower := strings.ToLower(frame); strings.Contains(lower, "error") || strings.Contains(lower, "fail") || strings.Contains(lower, "warn") {
		return false
	}
	frame = strings.TrimSpace(frame)
	if r, size := utf8.DecodeRuneInString(frame); size == len(frame) && !c.crLines || r >= '⠀' && r <= '⣿' {
		return true // a spinner
	}
	if c.crLines {
		return strings.Contains(frame, "%") && strings.Contains(next, "%")
	}
	if strings.Contains(frame, "%") || strings.Contains(frame, "--:--") {
		return true
	}
	shape, _ := c.scanner.Scan(frame)
	c.previous = append(c.previous[:0], shape...)
	shape, _ = c.scanner.Scan(strings.TrimSpace(next))
	return bytes.HasPrefix(shape, c.previous)
}

// Plain returns one line without escape sequences, line ending or a collector's prefix.
func Plain(line string) string {
	line = Strip(strings.TrimPrefix(line, bom))
	for line != "" && (line[len(line)-1] == '\n' || line[len(line)-1] == '\r') {
		line = line[:len(line)-1]
	}
	if _, rest, ok := cutStamp(line); ok {
		return strip(rest, "^[")
	}
	return line
}

// Stamped reports whether a log collector put a timestamp before text's lines.
// A program's own timestamps matter to its reader, and are told apart in that
// programs neither stamp blank and indented lines nor count in 100 ns ticks.
func Stamped(text string) bool {
	lines, stamps, collected := 0, 0, false
	for line := range strings.Lines(strings.TrimPrefix(text, bom)) {
		if lines++; lines > 100 || lines > 20 && stamps == 0 {
			break
		}
		if label, rest, ok := cutStamp(strings.TrimRight(line, "\r\n")); ok {
			stamps++
			collected = collected || label != "" || rest == "" || strings.HasPrefix(rest, "   ") && !startsWithLevel(rest) ||
				template.Fits(line, "0000-00-00T00:00:00.0000000Z")
		}
	}
	return collected && stamps >= 3 && stamps*10 >= lines*8
}

// startsWithLevel reports whether s is a log level that was padded on its left.
func startsWithLevel(s string) bool {
	word, _, _ := strings.Cut(strings.TrimLeft(s, " "), " ")
	return len(word) >= 3 && strings.Trim(word, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == ""
}

// cutStamp splits off a UTC timestamp, and the "job<tab>step<tab>" that gh puts before it.
func cutStamp(line string) (label, rest string, ok bool) {
	const clock = "0000-00-00T00:00:00"
	if len(line) <= len(clock) || strings.IndexByte(line[len(clock):], 'Z') < 0 {
		return "", "", false
	}
	rest = line
	if !template.Fits(line, "0000-") {
		if job, after, found := strings.Cut(line, "\t"); found {
			if step, after, found := strings.Cut(after, "\t"); found {
				label, rest = line[:len(job)+1+len(step)], strings.TrimPrefix(after, bom)
			}
		}
	}
	rest, bracketed := strings.CutPrefix(rest, "[")
	if !template.Fits(rest, clock) {
		return "", "", false
	}
	end := len(clock)
	for end < len(rest) && (rest[end] == '.' || rest[end]-'0' < 10) {
		end++
	}
	if rest, ok = strings.CutPrefix(rest[end:], "Z"); ok && bracketed {
		rest, ok = strings.CutPrefix(rest, "]")
	}
	if !ok || rest != "" && rest[0] != ' ' {
		return "", "", false
	}
	return label, strings.TrimPrefix(rest, " "), true
}
