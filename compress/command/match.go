package command

import (
	"cmp"
	"slices"
	"strings"

	"github.com/wring/wring/compress/view"
	"github.com/wring/wring/internal/form"
	"github.com/wring/wring/internal/shell"
	"github.com/wring/wring/internal/terminal"
	"github.com/wring/wring/router"
)

// Tools are looked for in this much of each end of a text.
const detectBytes = 256 << 10

// A Match is the rules that apply to one output.
type Match struct {
	// Kind is what the tool usually prints, or "" if that is not known.
	Kind router.Kind
	// Stages apply the rules.
	Stages []view.Stage
}

// A finding is a rule that applies.
type finding struct {
	*entry
	sign string // the first that the text showed, or "" if the command line names the rule
	sure bool   // the text is the tool's output, not a file or page that quotes a line of it
}

// Match finds the rules for the programs on a command line, which may be empty, and for the tools that text shows.
func (s *Set) Match(line, text string) Match {
	calls := shell.Parse(line)
	var m Match
	var kinded []finding
	for _, f := range s.index().find(calls, text) {
		rule := f.load()
		if rule.kind != "" && f.sure && (f.sign == "" || len(calls) <= 1) {
			m.Kind, kinded = cmp.Or(m.Kind, rule.kind), append(kinded, f)
		}
		isOther := func(call shell.Call) bool { return !f.covers(call) }
		st := stage{name: "rule " + f.name, followed: len(calls) > 1}
		if first := slices.IndexFunc(calls, f.covers); first >= 0 {
			st.followed = slices.ContainsFunc(calls[first:], isOther)
			st.alone = !slices.ContainsFunc(calls, func(call shell.Call) bool { return isOther(call) || len(call.Filters) > 0 })
		}
		for n := range rule.steps {
			st.step = &rule.steps[n]
			m.Stages = append(m.Stages, st)
		}
	}
	// Any other program on the line may have printed source, which has to stay exact.
	if slices.ContainsFunc(calls, func(call shell.Call) bool {
		return slices.ContainsFunc(call.Filters, changesLines) ||
			len(calls) > 1 && call.Program != "echo" && !slices.ContainsFunc(kinded, func(f finding) bool { return f.covers(call) })
	}) {
		m.Kind = ""
	}
	return m
}

func changesLines(filter shell.Call) bool {
	return filter.Program != "grep" && filter.Program != "sort"
}

func (x *index) find(calls []shell.Call, text string) []finding {
	var found []finding
	for _, e := range x.entries {
		if slices.ContainsFunc(calls, e.covers) {
			found = append(found, finding{entry: e, sure: true})
		}
	}
	head := min(len(text), detectBytes)
	found = x.detect(found, text[:head], true)
	return x.detect(found, text[max(head, len(text)-detectBytes):], false)
}

// detect is sure of a tool that has two signs in text, or one on the line that opens it.
func (x *index) detect(found []finding, text string, opens bool) []finding {
	for line := range strings.Lines(text) {
		line = terminal.Plain(line[:min(len(line), 256)])
		if line = line[form.Indent(line):]; len(line) < detectKeyBytes {
			continue
		}
		for at := x.first[keyOf(line)]; at > 0; at = x.signs[at-1].next {
			s := &x.signs[at-1]
			if !strings.HasPrefix(line, s.start) {
				continue
			}
			if i := slices.IndexFunc(found, func(f finding) bool { return f.entry == s.entry }); i < 0 {
				found = append(found, finding{s.entry, s.start, opens})
			} else if found[i].sign != s.start {
				found[i].sure = true
			}
		}
		opens = false
	}
	return found
}

func (e *entry) covers(call shell.Call) bool {
	return runsAny(call, e.commands) && !slices.Contains(call.Args, "--help") && !runsAny(call, e.load().except)
}

// Runs reports whether a command line runs any of commands, each a program name with any subcommands and flags.
func Runs(line string, commands ...string) bool {
	return len(commands) > 0 && slices.ContainsFunc(shell.Parse(line), func(call shell.Call) bool { return runsAny(call, commands) })
}

func runsAny(call shell.Call, commands []string) bool {
	return slices.ContainsFunc(commands, func(command string) bool {
		program, words, _ := strings.Cut(command, " ")
		return program == call.Program && hasWordsOf(call.Args, words)
	})
}

// hasWordsOf reports whether args hold a command's subcommands, in order, and its flags anywhere.
func hasWordsOf(args []string, words string) bool {
	rest := args
	for word := range strings.FieldsSeq(words) {
		if word[0] == '-' {
			if !slices.ContainsFunc(args, func(arg string) bool { return isFlag(arg, word) }) {
				return false
			}
			continue
		}
		i := slices.Index(rest, word)
		// A flag may stand before a subcommand, and its value after the flag.
		if i < 0 || i > 0 && !form.HasPrefix(rest[0], "-", "+") {
			return false
		}
		rest = rest[i+1:]
	}
	return true
}

// isFlag allows for "--flag=value", and for "-r" among "-rn".
func isFlag(arg, flag string) bool {
	name, _, _ := strings.Cut(arg, "=")
	return arg == flag || name == flag || len(flag) == 2 && len(name) > 2 && name[0] == '-' && name[1] != '-' && strings.Contains(name[1:], flag[1:])
}
