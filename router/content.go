package router

import (
	"fmt"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/wring/wring/internal/form"
	"github.com/wring/wring/internal/terminal"
)

// classifyContent tries the formats that announce themselves, then lets the lines vote.
func classifyContent(text string, lines []string) Route {
	sure := func(kind Kind, reason string) Route { return Route{Kind: kind, Confidence: 0.95, Reason: reason} }
	switch {
	case terminal.Stamped(text):
		return sure(Log, "a collector stamped each line")
	case isDiff(lines):
		return sure(Diff, "has the headers of a diff or a commit")
	case isBlame(lines):
		return sure(Search, "each line names the commit that changed it")
	case isPage(text):
		return sure(Prose, "starts as an HTML page")
	case isResponseWithPage(text):
		return sure(Prose, "is a response with an HTML page")
	case isManual(lines):
		return sure(Prose, "has a manual page's title")
	case isShortlog(lines):
		return sure(Prose, "lists commits' subjects under their authors")
	case isJSON(text, lines):
		if strings.Contains(lines[0], `"Action":"`) {
			return sure(Test, "events of go test -json")
		}
		return sure(JSON, "starts and ends as JSON")
	}
	return vote(lines)
}

func isBinary(text string) bool {
	head := text[:min(len(text), samplePartBytes)]
	odd := 0
	for _, r := range head {
		if r == utf8.RuneError || r < ' ' && (r < '\a' || r > '\r') && r != 0x1b {
			odd++
		}
	}
	return odd*10 > len(head) || odd*50 > len(head) && strings.Contains(head, "\x00")
}

// isDiff looks near the start only: a test's failure may quote a diff further down.
func isDiff(lines []string) bool {
	for i, line := range lines {
		switch {
		case form.HasPrefix(line, "diff --git ", "diff --cc "), i == 0 && form.IsCommit(line):
			return true
		case strings.HasPrefix(line, "@@ -") && (i == 0 || strings.HasPrefix(lines[i-1], "+++ ")):
			return true
		case i > 8:
			return false
		}
	}
	return false
}

func isBlame(lines []string) bool {
	for _, line := range lines[:min(len(lines), 3)] {
		if _, _, ok := form.CutBlame(line); !ok {
			return false
		}
	}
	return len(lines) >= 3
}

// isShortlog looks near the start for "Author (3):" with subjects under it, which pass for keys and values.
func isShortlog(lines []string) bool {
	for i := range min(len(lines)-1, 8) {
		if name, ok := strings.CutSuffix(lines[i], "):"); ok && form.Indent(name) == 0 && form.Indent(lines[i+1]) == 6 {
			return strings.HasSuffix(strings.TrimRight(name, "0123456789"), " (") && !strings.HasSuffix(name, "(")
		}
	}
	return false
}

func isJSON(text string, lines []string) bool {
	if len(lines) == 0 {
		return false
	}
	head := strings.TrimSpace(strings.TrimPrefix(terminal.Strip(text[:min(len(text), 256)]), "\ufeff"))
	tail := strings.TrimSpace(terminal.Strip(text[max(0, len(text)-256):]))
	if !form.HasSuffix(tail, "}", "]") || !form.HasPrefix(head, "{", "[") {
		return false
	}
	inner := strings.TrimLeft(head[1:], "[ \t\r\n")
	if head[0] == '{' {
		return form.HasPrefix(inner, `"`, "}")
	}
	isScalar := form.Digits(strings.TrimPrefix(inner, "-")) > 0 || form.HasPrefix(inner, "true", "false", "null")
	return form.HasPrefix(inner, `"`, "{", "]") || isScalar && !form.IsLog(lines[0]) && strings.Trim(lines[0], "[]0123456789,.-+E truefalsn") == ""
}

// A ballot counts the lines of each form.
type ballot struct {
	lines, test, diagnostic, frame, hit, path, log, event, code, prose, bullet, title, member, labelled int
	labels                                                                                              map[string]bool
	verdict, traceback, opensJSON, http                                                                 bool
}

func vote(lines []string) Route {
	b := count(lines)
	if b.lines == 0 {
		return Route{Kind: Log, Reason: "no text"}
	}
	if b.title >= 2 {
		b.prose += b.bullet
	}
	share := func(n int) float64 { return float64(n) / float64(b.lines) }
	route := func(kind Kind, base float64, n int, what string) Route {
		confidence := math.Round(100*min(0.95, base+share(n)/2)) / 100
		return Route{Kind: kind, Confidence: confidence, Reason: fmt.Sprintf("%d of %d sampled lines %s", n, b.lines, what)}
	}
	switch {
	case b.verdict || b.test >= 2 && share(b.code) < 0.4 && share(b.log) < 0.5:
		return route(Test, 0.7, b.test, "report on tests")
	case share(b.event) > 0.9:
		return route(JSON, 0.4, b.event, "are JSON objects")
	case b.opensJSON && (b.http || share(b.member) >= 0.4):
		return route(Log, 0.6, b.member+b.event, "are JSON among other output")
	case isCSV(lines):
		return route(Table, 0.45, b.lines, "stand under a header")
	case share(b.log+b.event) >= 0.3:
		return route(Log, 0.45, b.log+b.event, "are log events")
	case share(b.labelled) >= 0.8 && len(b.labels)*4 <= b.labelled:
		return route(Log, 0.45, b.labelled, "start with the name of the container that printed them")
	case share(b.hit) >= 0.5 && b.hit > b.diagnostic:
		return route(Search, 0.4, b.hit, "are search hits")
	case b.diagnostic > 0 && (share(b.code) < 0.4 || share(b.diagnostic) >= 0.1):
		return route(Diagnostics, 0.6, b.diagnostic, "are diagnostics")
	case b.frame > 0 && (b.traceback || b.frame >= 2) && (share(b.code) < 0.4 || share(b.frame) >= 0.2):
		return route(Trace, 0.6, b.frame, "are stack frames")
	case share(b.path) >= 0.6:
		return route(Listing, 0.4, b.path, "name files")
	}
	if rows := tableRows(lines); share(rows) >= 0.7 && rows >= 3 && share(b.code) < 0.5 {
		return route(Table, 0.4, rows, "have the same columns")
	}
	switch {
	case share(b.prose) >= 0.3 && b.prose > b.code:
		return route(Prose, 0.45, b.prose, "are sentences or Markdown")
	case share(b.code) >= 0.3:
		return route(Source, 0.45, b.code, "look like code or configuration")
	}
	return Route{Kind: Log, Confidence: 0.3, Reason: "no known form"}
}

func count(lines []string) ballot {
	b := ballot{labels: map[string]bool{}}
	fenced := false
	for i, line := range lines {
		s := form.Trim(line)
		if s == "" {
			continue
		}
		if strings.HasPrefix(line, "```") {
			fenced = !fenced
		}
		b.lines++
		if form.HasPrefix(line, "## ", "### ") || i > 0 && len(line) > 3 && len(line) == len(lines[i-1]) && (form.Only(line, "=") || form.Only(line, "-")) {
			b.title++
		}
		b.opensJSON = b.opensJSON || line == "{" || line == "[" || form.HasPrefix(line, `{"`, `[{"`) || b.http && form.Contains(line, "/json", "+json")
		b.http = b.http || form.HasPrefix(line, "HTTP/", "< HTTP/", "  % Total ")
		if s[0] == '"' && strings.Contains(s, `": `) {
			b.member++
		}
		if label := form.Label(line); strings.HasSuffix(label, "| ") && !strings.Contains(line[len(label):], " | ") && form.IsLetter(line[0]) {
			b.labels[label] = true
			b.labelled++
		}
		number, code, quoted := form.CutExcerpt(line)
		switch {
		case fenced || strings.HasPrefix(line, "```"):
			b.prose++
		case form.IsTestSummary(line):
			b.test++
			b.verdict = b.verdict || i >= len(lines)-8 || strings.Contains(s, " examples, ")
		case form.IsPass(line) || form.IsTestStart(line) || form.IsTestFailure(line) || strings.Contains(line, "= test session starts ="):
			b.test++
		case form.IsFrame(line):
			b.frame++
		case form.HasPrefix(line, "Traceback (most", "panic: ", "goroutine ", "Exception in thread ", "stack backtrace:"):
			b.traceback = true
		case isDiagnostic(line, lines[min(i+1, len(lines)-1)]), quoted && number == "" && form.IsUnderline(code):
			b.diagnostic++
		case strings.HasPrefix(line, `{"`) && (strings.HasSuffix(s, "}") || len(line) == sampleLineBytes):
			b.event++
		case form.IsLog(line) && !form.IsLongListing(line):
			b.log++
		case isHit(line):
			b.hit++
		case isListed(line):
			b.path++
		case quoted:
		case isProse(line):
			b.prose++
		case form.HasPrefix(s, "* ", "- ") && strings.Count(s, " ") >= 3 && !form.IsCode(line):
			b.bullet++
		case form.IsCode(line):
			b.code++
		}
	}
	return b
}

func isDiagnostic(line, next string) bool {
	if s := form.Trim(line); form.HasPrefix(s, "--> ", "Location: ") {
		_, _, ok := form.CutLocation(s[strings.IndexByte(s, ' ')+1:])
		return ok
	}
	_, _, _, located := form.CutDiagnostic(line)
	_, _, inColumn := form.CutColumnDiagnostic(line)
	_, _, headed := form.CutHeadedDiagnostic(line, next)
	return located || inColumn || headed
}

func isHit(line string) bool {
	if hit, ok := form.CutHit(line); ok {
		return hit.Line != "" || strings.Contains(hit.Path, "/") && hit.Text != "" && !strings.HasPrefix(hit.Text, " ")
	}
	// A numbered line under its file's name, or a line of context after its file's name.
	if n := form.Digits(line); n > 0 {
		return form.HasPrefix(line[n:], ":", "-") && form.Digits(line[n+1:]) == 0
	}
	for i := 1; i < len(line) && line[i] != ' '; i++ {
		if n := form.Digits(line[i+1:]); line[i] == '-' && n > 0 && strings.HasPrefix(line[i+1+n:], "-") && form.IsFileName(line[:i]) && strings.Contains(line[:i], ".") {
			return true
		}
	}
	return false
}

func isListed(line string) bool {
	if _, _, ok := form.CutBranch(line); ok || form.IsLongListing(line) {
		return true
	}
	if form.Digits(form.Trim(line)) > 0 {
		if size, path, ok := strings.Cut(form.Squeeze(line), " "); ok && len(size) < 12 {
			return strings.Contains(path, "/") && form.IsPath(path) // du and wc
		}
	}
	return form.IsPath(strings.TrimSuffix(line, ":"))
}

func isProse(line string) bool {
	if form.HasPrefix(line, "## ", "### ", "<p>", "<!DOCTYPE html", "<!doctype html") {
		return true
	}
	s := strings.TrimLeft(line, "-*> ")
	if form.Indent(line) > 3 || s == "" || form.HasPrefix(line, " *") || strings.IndexByte("#/;\"'<", s[0]) >= 0 || form.HasSuffix(s, "{", ";", "):") || form.Contains(s, " = ", "  ", ":=") {
		return false
	}
	letters, spaces := 0, 0
	for i := range len(s) {
		if s[i] == ' ' {
			spaces++
		} else if form.IsLetter(s[i]) || s[i] >= 0x80 {
			letters++
		}
	}
	return (spaces >= 8 || form.Contains(s, "。", "，")) && (letters+spaces)*10 >= len(s)*9
}
