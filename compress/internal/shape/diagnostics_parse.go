package shape

import (
	"bytes"
	"strings"

	"github.com/wring/wring/compress/view"
	"github.com/wring/wring/internal/form"
	"github.com/wring/wring/router"
)

// Compilers explain a template's failure with dozens of notes on library code.
const maxNotes, maxLibraryNotes, maxNoteBytes = 5, 1, 300

// A diagnosticParser reads a run of diagnostics in any of four layouts: the
// location before the message or above it, an arrow to it below the message, or positions
// in a column under the file's name.
type diagnosticParser struct {
	d         *view.Draft
	at        int
	skippedTo int    // where the last blank and scope lines ended; starting among them again would find the same
	file      string // the name that heads the current column
	dropped   int    // lines that are left out
	details   []byte // of the diagnostic being read
}

// next reads one diagnostic and what belongs to it. On failure it leaves p.dropped as it was.
func (p *diagnosticParser) next() (diagnostic, bool) {
	d, skipped := p.d, 0
	for ; p.at < d.Len() && (form.IsBlank(d.Line(p.at)) || isScopeLine(d.Line(p.at)) && d.Fact(p.at) == ""); p.at++ {
		if !form.IsBlank(d.Line(p.at)) {
			skipped++
		}
	}
	p.skippedTo = p.at
	if _, _, ok := form.CutColumnDiagnostic(d.Line(p.at + 1)); ok && form.IsPath(d.Line(p.at)) {
		p.file = d.Line(p.at)
		p.at++
	}
	if heading := d.Line(p.at); form.IsPath(heading) && strings.HasPrefix(form.Trim(d.Line(p.at+1)), heading+":") {
		p.at++
	}
	line := d.Line(p.at)
	var g diagnostic
	if position, message, ok := form.CutColumnDiagnostic(line); ok && p.file != "" {
		p.at++
		return diagnostic{wording{message: " " + message}, []form.Location{{Path: p.file, Position: ":" + position}}}, true
	}
	if place, message, ok := form.CutHeadedDiagnostic(line, d.Line(p.at+1)); ok && d.Fact(p.at) == "" {
		p.at, p.dropped = p.at+2, p.dropped+skipped+1
		return diagnostic{wording{message: message}, []form.Location{place}}, true
	}
	arrowed := false
	if place, ok := arrowTarget(d.Line(p.at + 1)); ok && !form.IsBlank(line) {
		g, arrowed = diagnostic{wording{message: " " + form.Trim(line)}, []form.Location{place}}, true
		p.at++
	} else if prefix, place, message, ok := form.CutDiagnostic(line); ok && (prefix != "" || !form.IsLog(line)) {
		g = diagnostic{wording{prefix: prefix, message: message}, []form.Location{place}}
	} else {
		return g, false
	}
	p.at++
	p.dropped, p.details = p.dropped+skipped, p.details[:0]
	if arrowed {
		p.readSnippet(&g)
	} else {
		p.readContinuation(&g, form.Indent(line))
	}
	g.details = string(p.details)
	return g, true
}

// isScopeLine reports whether line only says which function, module or header the next diagnostics lie in.
func isScopeLine(line string) bool {
	return strings.HasSuffix(line, ":") && form.Contains(line, ": In function ", ": In member function ", ": In constructor ", ": At top level", ": At global scope") ||
		strings.HasPrefix(line, "************* Module ") || isIncludeChain(line) ||
		strings.HasPrefix(line, "/") && isSystemPath(line) && form.Contains(line, ": In instantiation of ", ":   required ")
}

func isIncludeChain(line string) bool {
	place, ok := strings.CutPrefix(strings.TrimPrefix(form.Trim(line), "In file included "), "from ")
	if ok {
		_, place, ok = form.CutLocation(place)
	}
	return ok && (place == "," || place == ":")
}

func isSystemPath(line string) bool {
	place, _, _ := strings.Cut(line, ": ")
	return form.Contains(place, "/usr/", "/include/c++/", ".sdk/", "/rustc/", "/.cargo/registry/")
}

func arrowTarget(line string) (form.Location, bool) {
	s := form.Trim(line)
	for _, arrow := range [...]string{"--> ", "┌─ ", ",-[", "╭─["} {
		if rest, ok := strings.CutPrefix(s, arrow); ok {
			place, _, ok := form.CutLocation(strings.TrimSuffix(rest, "]"))
			return place, ok
		}
	}
	return form.Location{}, false
}

// readContinuation reads the notes, explanations and quoted source under a diagnostic at the given depth.
func (p *diagnosticParser) readContinuation(g *diagnostic, depth int) {
	notes, libraryNotes, inDroppedNote := 0, 0, false
	for d := p.d; p.at < d.Len(); p.at++ {
		line := d.Line(p.at)
		if rest, ok := strings.CutPrefix(line, g.prefix); ok && form.Indent(rest) > 0 {
			line = rest // Maven labels each line of a message
		}
		_, place, message, located := form.CutDiagnostic(line)
		_, _, quoted := form.CutExcerpt(line)
		switch {
		case located && form.HasPrefix(message, ": note:"):
			if notes++; isSystemPath(line) {
				notes, libraryNotes = notes-1, libraryNotes+1
			}
			inDroppedNote = notes > maxNotes || isSystemPath(line) && (libraryNotes > maxLibraryNotes || len(line) > maxNoteBytes)
			if place == g.places[0] {
				line = message[len(": "):]
			}
			p.keepIf(!inDroppedNote && !strings.Contains(message, "is reported only once"), line)
		case located || form.IsBlank(line) && !form.IsUnderline(d.Line(p.at+1)) || form.IsFrame(line) || form.IsTestFailure(line) || form.HasSuffix(line, " Warning(s)", " Error(s)"):
			return
		case quoted, form.IsUnderline(line), form.IsUnderline(d.Line(p.at + 1)), isIncludeChain(line), form.HasPrefix(form.Trim(line), "(see http"):
			p.keepIf(false, line)
		case form.Indent(line) > depth && progressVerb(form.Trim(line)) == "":
			p.keepIf(!inDroppedNote, form.Squeeze(line))
		default:
			return
		}
	}
}

// readSnippet reads what stands under an arrow. Labels and notes stay; for an error, so do suggestions.
func (p *diagnosticParser) readSnippet(g *diagnostic) {
	isError := strings.HasPrefix(g.message, " error[") && p.d.Mode != router.Aggressive
	suggesting := false
	for d := p.d; p.at < d.Len() && !form.IsBlank(d.Line(p.at)); p.at++ {
		line := d.Line(p.at)
		s := form.Trim(line)
		number, code, quoted := form.CutExcerpt(line)
		n := form.Digits(s)
		place, isArrow := arrowTarget(line)
		switch {
		case isArrow:
			_, name := splitPath(place.Path)
			if place.Path != g.places[0].Path {
				name = place.Path
			}
			p.details = append(p.details, " "+name+place.Position...)
		case quoted && number == "", form.HasPrefix(s, ": ", "· "):
			if !quoted {
				_, code, _ = strings.Cut(s, " ")
			}
			label := strings.TrimLeft(code, " ^-~|_/+`│╰─┬")
			isHelp := strings.HasPrefix(label, "help: ")
			p.keepIf(label != "" && (isError || !isHelp) && !isFiller(label, g.message), label)
		case quoted, n > 0 && form.HasPrefix(strings.TrimLeft(s[n:], " "), "+", "~", "-"), form.HasPrefix(s, "...", "- ", "+ ", "`--", "╰─", "::: ") || s == "-":
			sign := strings.TrimLeft(s[n:], " ")
			p.keepIf(isError && suggesting && n > 0 && len(sign) > 1 && sign[0] != '-' && !bytes.Contains(p.details[bytes.LastIndexByte(p.details, '\n')+1:], []byte("similar name")), form.Trim(strings.TrimLeft(sign, "|│+~")))
			suggesting = suggesting && (n == 0 || strings.HasPrefix(sign, "-"))
		case form.HasPrefix(s, "help: ", "= help: "):
			suggesting = true
			p.keepIf(isError && !strings.Contains(s, "further information"), strings.TrimPrefix(s, "= "))
		case form.HasPrefix(s, "note: ", "= "):
			suggesting = false
			p.keepIf(!form.Contains(s, "` on by default", ") on by default", " implied by `"), strings.TrimPrefix(s, "= "))
		case form.Indent(line) > 0 && progressVerb(s) == "" && !isArrowed(d, p.at):
			p.keepIf(true, s)
		default:
			return
		}
	}
}

func isArrowed(d *view.Draft, i int) bool {
	_, ok := arrowTarget(d.Line(i + 1))
	return ok
}

// isFiller reports whether a label only points at code that is not shown, or says the message again.
func isFiller(label, message string) bool {
	return form.HasSuffix(label, "due to this", "in this scope") && !strings.Contains(label, "`") || strings.Contains(message, label)
}

// keepIf adds text to the details in place of the current line, or drops that line if it may go.
func (p *diagnosticParser) keepIf(wanted bool, text string) {
	switch line := p.d.Line(p.at); {
	case p.d.Fact(p.at) != "":
		p.details = append(p.details, "\n "+form.Trim(line)...)
	case wanted:
		p.details = append(p.details, "\n "+text...)
	default:
		p.dropped++
	}
}
