package view

import (
	"slices"
	"strings"

	"github.com/wring/wring/internal/failure"
	"github.com/wring/wring/internal/form"
	"github.com/wring/wring/router"
)

// A fact is the part of a line that reports a failure or a verdict.
type fact struct {
	text    string
	failure int // shared by facts that report the same one
}

// Failures returns how many distinct failures and verdicts the verifier keeps visible.
func (v *View) Failures() int { return v.failures }

func (v *View) fact(l line) string {
	switch l.claim {
	case 0:
		return ""
	case kept:
		return l.text
	}
	return v.facts[l.claim-1].text
}

func (v *View) noteFacts(findings []finding) {
	var reports []string
	add := func(i int, text, report string) {
		v.facts, reports = append(v.facts, fact{text: text}), append(reports, report)
		v.lines[i].claim = int32(len(v.facts))
	}
	kind := v.info.Kind
	for _, f := range findings {
		add(f.line, f.text, f.report)
	}
	const verdictReach = 100
	for i := len(v.lines) - 1; i >= max(0, len(v.lines)-verdictReach) && slices.Contains([]router.Kind{router.Test, router.Log, router.Diagnostics}, kind); i-- {
		if l := v.lines[i]; form.IsVerdict(l.text) {
			if l.claim == 0 {
				add(i, form.Trim(l.text), l.text)
			}
			break
		}
	}
	for i, id := range failure.Distinct(reports, kind != router.Test && kind != router.Diagnostics) {
		v.facts[i].failure = id
		v.failures = max(v.failures, id+1)
	}
}

type finding struct {
	line         int
	text, report string
}

func findingsIn(lines []line, info Info) (found []finding) {
	kind := info.Kind
	if kind == router.Diff || kind == router.Source || (kind == router.Search || kind == router.Listing || kind == router.Prose) && !info.Failed {
		return nil // here "error" is a word in someone's code, file name or sentence
	}
	sieve := failure.NewSieve()
	for i := range lines {
		switch line := lines[i].text; {
		case kind == router.Table || kind == router.JSON && !strings.HasPrefix(line, `{"`):
			if status := failedStatus(line, kind); status != "" {
				found = append(found, finding{i, status, status})
			} else if kind == router.Table && form.HasPrefix(line, "error: ", "Error: ", "ERROR: ", "fatal: ", "Error from server") { // among the rows
				found = append(found, finding{i, line, line})
			}
		case kind == router.Search && isHit(line):
		default:
			if text, ok := sieve.Sure(line); ok {
				found = append(found, finding{i, text, report(line, text)})
			} else if kind == router.Diagnostics && isFinding(line) {
				found = append(found, finding{i, line, line})
			}
		}
	}
	return found
}

// report returns the text that tells one failure from another.
func report(line, fact string) string {
	const longest = 4 << 10
	if len(line) > longest || strings.Contains(line, `"Action":"`) {
		return fact
	}
	return line
}

// isFinding recognises, among diagnostics, one that gives neither a column nor a severity.
func isFinding(line string) bool {
	const longest = 400
	_, message, ok := form.CutLocation(line)
	return ok && len(line) < longest && strings.HasPrefix(message, ": ") && len(message) > len(": x") && !form.HasPrefix(message, ": note", ":   ", ": in ")
}

func isHit(line string) bool {
	_, ok := form.CutHit(line)
	return ok
}

// failedStatus returns the first cell or JSON value in line that names a failed state.
func failedStatus(line string, kind router.Kind) string {
	if kind == router.JSON {
		_, value, _ := strings.Cut(line, `": "`)
		if value = strings.TrimRight(value, `", `); failure.IsStatus(value) {
			return value
		}
		return ""
	}
	for cell := range strings.FieldsFuncSeq(line, func(r rune) bool { return r == '\t' || r == ',' || r == ';' || r == '|' || r == '"' }) {
		for part := range strings.SplitSeq(cell, "  ") {
			if part = form.Trim(part); failure.IsStatus(part) {
				return part
			}
		}
	}
	return ""
}
