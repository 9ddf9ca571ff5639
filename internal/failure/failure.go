// Package failure finds the lines of tool output that report a failure.
package failure

import (
	"strings"

	"github.com/tidwall/gjson"

	"github.com/wring/wring/internal/form"
	"github.com/wring/wring/internal/terminal"
)

// A Level says how sure it is that a line reports a failure.
type Level uint8

// The levels, in rising order.
const (
	None Level = iota
	Hint       // a warning, or a word that often comes with trouble
	Sure
)

// A long line's fact is the text around its alarm.
const factBefore, factLength = 120, 400

// Is reports whether line, as a program printed it, reports a failure.
func Is(line string) bool {
	_, level := Find(terminal.Plain(line))
	return level == Sure
}

// Find grades a line that has no escape sequences. For a Sure line it also
// returns the fact: the part that a reader must get to see.
func Find(line string) (fact string, level Level) {
	s := form.Trim(line)
	if isEvent(s) {
		return findInEvent(s)
	}
	at, level := alarm(s)
	if level < Sure && hasFailureForm(s) {
		at, level = 0, Sure
	}
	if level == None {
		return "", None
	}
	if _, _, quoted := form.CutExcerpt(line); quoted && s[0] != '|' && !strings.HasPrefix(s, "│") || form.IsPass(s) || form.IsTestStart(s) || form.IsFrame(line) || isSkip(s) {
		return "", None
	}
	if level == Hint || isChatter(s[:min(at, 200)]) || isAdvice(s) {
		return "", Hint
	}
	if test, _, cut := strings.Cut(s, " - "); cut && strings.HasPrefix(s, "FAILED ") && strings.HasSuffix(s, "...") {
		s = test // pytest cut the message off here, and gives it whole above
	}
	return around(s, at), Sure
}

func isEvent(s string) bool { return strings.HasPrefix(s, `{"`) && strings.HasSuffix(s, "}") }

func isSkip(s string) bool {
	return form.HasPrefix(s, "--- SKIP", "○ ", "↓ ") || form.HasSuffix(s, " SKIPPED") || form.Contains(s, " ... ignored", " ... skipped")
}

// isChatter reports whether head, the text before an alarm, marks a debugging message or quoted code.
func isChatter(head string) bool {
	return form.Contains(head, "DEBUG", "TRACE", "=debug", "[debug]", ": note: ") || form.HasPrefix(head, "raise ", "throw ", "except ", "def ", "if ", "return ", "//", "# ", "echo ", `"""`)
}

// isAdvice recognises the usage text, standing advice and further lines of a message that npm and Maven label as errors too.
func isAdvice(s string) bool {
	for _, label := range [...]string{"npm error", "npm ERR!", "[ERROR]"} {
		if rest, ok := strings.CutPrefix(s, label); ok {
			return rest == "" || label[0] == 'n' && form.HasPrefix(rest, "   ", " [-", " Usage:", " Options:", " aliases:", " Run \"npm help", " A complete log") ||
				form.HasPrefix(rest, " -> [Help ", " [Help ", " To see the full stack", " Re-run Maven", " For more information about", "   symbol: ", "   location: ")
		}
	}
	return false
}

// hasFailureForm recognises the failures that use no alarming word.
func hasFailureForm(s string) bool {
	if len(s) < 4 {
		return false
	}
	if strings.HasPrefix(s, "E   ") {
		return !form.HasPrefix(form.Trim(s[1:]), "+  ", "Use -v") // pytest's account of how a value came about
	}
	if form.HasPrefix(s, "e: ", "E: ", "[E] ", "✖ ", "Expected:", "Received:", "Caused by") || (s[0] >= 0x80 || s[0] == 'n' || s[0] == '(') && form.IsTestFailure(s) {
		return true
	}
	if (s[0] == 'E' || s[0] == 'F') && form.Digits(s[1:]) == 4 && form.IsLog(s) { // glog
		return true
	}
	loc, rest, ok := form.CutLocation(s)
	if ok && !loc.Column && strings.HasPrefix(rest, " ") {
		_, _, _, ok = form.CutDiagnostic(s)
		return ok
	}
	return ok && loc.Column && len(rest) > 3 && !form.HasPrefix(rest, ": note", ":   ")
}

// findInEvent grades a JSON log event, or an event of "go test -json".
func findInEvent(event string) (string, Level) {
	if strings.Contains(event, `"Action":"`) {
		if output := gjson.Get(event, "Output").Str; !strings.HasPrefix(form.Trim(output), "{") {
			return Find(output)
		}
		return "", None
	}
	grade, message := None, ""
	gjson.Parse(event).ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "level", "severity", "lvl", "levelname", "log.level", "@level", "Level":
			if value.Num >= 50 && value.Num <= 60 || IsStatus(value.Str) {
				grade = Sure
			} else if value.Num == 40 || strings.HasPrefix(strings.ToLower(value.Str), "warn") {
				grade = max(grade, Hint)
			}
		case "msg", "message", "@message", "Message", "event":
			message = value.Raw
		case "error", "err", "exception":
			if value.Str != "" || value.IsObject() && value.Raw != "{}" {
				grade = Sure
			}
			if message == "" && value.Str != "" {
				message = value.Raw
			}
		}
		return true
	})
	if grade != Sure {
		return "", grade
	}
	message, _, _ = strings.Cut(strings.TrimPrefix(message, `"`), `\`)
	if message == "" {
		return `"`, Sure // no words to look for: the line itself, or a twin, has to stay
	}
	return around(strings.TrimSuffix(message, `"`), 0), Sure
}

// around returns s, or if that is long, its whole words around position at.
func around(s string, at int) string {
	if len(s) <= factLength {
		return s
	}
	start := max(0, at-factBefore)
	part := s[start:min(len(s), start+factLength)]
	if i := strings.LastIndexAny(part, " ,;:"); i > at-start {
		part = part[:i]
	}
	if i := strings.IndexAny(part, " ,;:"); start > 0 && i >= 0 && i < at-start {
		part = part[i+1:]
	}
	return part
}

// IsStatus reports whether value, a whole cell or field, names a failed state.
func IsStatus(value string) bool {
	if len(value) < 3 || len(value) > 40 {
		return false
	}
	switch strings.ToLower(strings.TrimPrefix(value, "Init:")) {
	case "error", "errored", "fail", "failed", "failing", "failure", "fatal", "panic", "critical", "crashed", "timed_out", "unhealthy",
		"oomkilled", "evicted", "errimagepull", "notready":
		return true
	}
	return form.HasSuffix(value, "BackOff", "_FAILED") && !strings.Contains(value, " ")
}
