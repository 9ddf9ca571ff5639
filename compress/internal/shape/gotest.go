package shape

import (
	"strings"

	"github.com/tidwall/gjson"

	"github.com/wring/wring/compress/view"
	"github.com/wring/wring/internal/failure"
	"github.com/wring/wring/internal/form"
	"github.com/wring/wring/internal/jsonspan"
)

// goTest writes "go test -v" and "go test -json" as "go test" would have: each failing test with its own output.
func goTest(d *view.Draft) {
	if d.Lossless() {
		return
	}
	run := goRun{chosen: form.Contains(d.Command, " -run ", " -run="), shown: map[string]bool{}}
	for from := 0; from < d.Len(); from++ {
		to, lines := from, []string(nil)
		switch line := d.Line(from); {
		case isGoEvent(line):
			for to < d.Len() && isGoEvent(d.Line(to)) {
				to++
			}
			lines = goEventOutput(d.Lines(from, to))
		case strings.HasPrefix(line, "=== RUN "):
			for to < d.Len() && !endsGoPackage(d.Line(to)) {
				to++
			}
			lines = d.Lines(from, to)
		default:
			continue
		}
		before := run.passed + run.skipped
		kept := run.filter(lines)
		d.Rewrite(from, to, strings.Join(kept, "\n"))
		d.Report(max(0, to-from-len(kept)-(run.passed+run.skipped-before)), noise)
		from = to - 1
	}
	d.Report(run.passed, passingTests)
	d.Report(run.skipped, "skipped tests")
}

func isGoEvent(line string) bool {
	return form.HasPrefix(line, `{"Time":"`, `{"Action":"`, `{"ImportPath":"`) && strings.Contains(line, `"Action":"`) && jsonspan.Valid(line)
}

func endsGoPackage(line string) bool {
	return line == "PASS" || line == "FAIL" || form.HasPrefix(line, "ok  \t", "FAIL\t", "##[")
}

// goEventOutput returns the text that events carry, package by package.
func goEventOutput(events []string) []string {
	var order []*strings.Builder
	byPackage := map[string]*strings.Builder{}
	for _, event := range events {
		output := gjson.Get(event, "Output").Str
		if output == "" {
			continue
		}
		name := gjson.Get(event, "Package").Str
		if byPackage[name] == nil {
			byPackage[name] = &strings.Builder{}
			order = append(order, byPackage[name])
		}
		byPackage[name].WriteString(output)
	}
	var lines []string
	for _, text := range order {
		for line := range strings.Lines(text.String()) {
			lines = append(lines, strings.TrimRight(line, "\r\n"))
		}
	}
	return lines
}

type goRun struct {
	chosen  bool // the command names the tests
	passed  int
	skipped int             // and not shown
	logged  int             // bytes shown of what passing tests printed
	shown   map[string]bool // failures that passing tests printed, and reasons to skip
}

// A goCase is one test, or with no heading, text that belongs to none.
type goCase struct {
	heading string // its result, or until it has one, the line that started it
	output  []string
}

// filter returns lines without the passing tests. A test's output follows its result.
func (r *goRun) filter(lines []string) []string {
	var kept []string
	cases := make([]goCase, 0, len(lines)/2+1) // most tests have two lines
	byName := make(map[string]int, len(lines)/2)
	current := -1
	for _, line := range lines {
		s := form.Trim(line)
		name, announces := goTestName(s)
		switch {
		case endsGoPackage(line):
			kept = append(r.appendCases(kept, cases), line)
			cases, current, byName = cases[:0], -1, map[string]int{}
		case name != "":
			known := false
			if !strings.HasPrefix(s, "=== RUN") {
				current, known = byName[name]
			}
			if !known {
				current, byName[name], cases = len(cases), len(cases), append(cases, goCase{heading: line})
			}
			if !announces {
				cases[current].heading = line
			}
		default:
			// After a result, only indented lines are still that test's.
			if current < 0 || strings.HasPrefix(form.Trim(cases[current].heading), "---") && form.Indent(line) == 0 {
				current, cases = len(cases), append(cases, goCase{})
			}
			cases[current].output = append(cases[current].output, line)
		}
	}
	return r.appendCases(kept, cases)
}

func goTestName(s string) (name string, announces bool) {
	announces = form.HasPrefix(s, "=== RUN ", "=== CONT ", "=== NAME ", "=== PAUSE ")
	if !announces && !form.HasPrefix(s, "--- PASS: ", "--- FAIL: ", "--- SKIP: ") {
		return "", false
	}
	_, rest, _ := strings.Cut(s[4:], " ")
	name, _, _ = strings.Cut(form.Trim(rest), " ")
	return name, announces
}

func (r *goRun) appendCases(kept []string, cases []goCase) []string {
	const maxSkips, maxReasons, fewTests, maxLogged = 5, 10, 12, 4000
	skips, reasons, logged, failed := 0, 0, 0, false
	for _, c := range cases {
		failed = failed || form.IsTestFailure(c.heading)
		for _, line := range c.output {
			logged += len(line)
		}
	}
	// Where a few chosen tests all pass, their output is what -v was asked for.
	asked := !failed && (r.chosen || r.passed+len(cases) <= fewTests) && r.logged+logged <= maxLogged
	if asked {
		r.logged += logged
	}
	for _, c := range cases {
		heading, output := form.Trim(c.heading), c.output
		skipped, explains := strings.HasPrefix(heading, "--- SKIP"), false
		if skipped {
			_, reason, _ := strings.Cut(strings.Join(output, "\n"), ": ")
			if explains = reasons < maxReasons && r.isNew(reason); explains {
				reasons++
			}
			skips++
		}
		if form.IsPass(heading) && (!asked || len(output) == 0) || skipped && skips > maxSkips && !explains {
			if output = r.newFailures(output); len(output) == 0 {
				if skipped {
					r.skipped++
				} else {
					r.passed++
				}
				continue
			}
		}
		if heading != "" {
			kept = append(kept, heading)
		}
		kept = append(kept, output...)
	}
	return kept
}

// newFailures returns those of a passing test's lines that report a failure not yet shown.
func (r *goRun) newFailures(lines []string) []string {
	var found []string
	for _, line := range lines {
		if fact, level := failure.Find(line); level == failure.Sure && r.isNew(fact) {
			found = append(found, line)
		}
	}
	return found
}

func (r *goRun) isNew(text string) bool {
	text = failure.Essence(text)
	seen := r.shown[text]
	r.shown[text] = true
	return !seen
}
