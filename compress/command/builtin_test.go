package command

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"github.com/wring/wring/internal/corpus"
	"github.com/wring/wring/internal/shell"
)

func builtin(t *testing.T) []Rule {
	t.Helper()
	rules, err := Builtin()
	if err != nil {
		t.Fatal(err)
	}
	return rules
}

func newSet(tb testing.TB, own ...Rule) *Set {
	tb.Helper()
	set, err := NewSet(own...)
	if err != nil {
		tb.Fatal(err)
	}
	return set
}

// captured returns the real output that testdata holds for a rule.
func captured(t *testing.T, rule Rule) []Example {
	t.Helper()
	data, err := os.ReadFile("testdata/" + rule.Name + ".toml")
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	var file Rule
	if err := errors.Join(err, toml.Unmarshal(data, &file)); err != nil {
		t.Fatal(err)
	}
	return file.Examples
}

func programs(commands []string) []string {
	var names []string
	for _, command := range commands {
		if name, _, _ := strings.Cut(command, " "); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

func TestBuiltinExamples(t *testing.T) {
	for _, rule := range builtin(t) {
		rule.Examples = append(rule.Examples, captured(t, rule)...)
		if err := rule.Test(t.Context()); err != nil {
			t.Error(err)
		}
	}
}

func TestEachRuleHasAnExampleThatNeedsIt(t *testing.T) {
	for _, rule := range builtin(t) {
		without := newSet(t, Rule{Name: rule.Name, Commands: []string{"nothing"}})
		if !slices.ContainsFunc(rule.examples(), func(e Example) bool { return e.test(t.Context(), without) != nil }) {
			t.Errorf("rule %q has no example that fails without it", rule.Name)
		}
	}
}

func TestIndexAgreesWithTheRules(t *testing.T) {
	rules := builtin(t)
	for i, e := range newIndex(nil).entries {
		if !slices.Equal(e.commands, rules[i].Commands) || !slices.Equal(e.detect, rules[i].Detect) {
			t.Errorf("rule %q: commands must be on line 1 and detect on line 2, in double quotes", e.name)
		}
	}
}

func TestAHundredProgramsAreCovered(t *testing.T) {
	var commands []string
	for _, rule := range builtin(t) {
		commands = append(commands, rule.Commands...)
	}
	covered := programs(commands)
	t.Logf("%d rules, %d programs, %d commands", len(builtin(t)), len(covered), len(commands))
	if len(covered) < 100 {
		t.Errorf("only %d programs have a rule", len(covered))
	}
	for name := range strings.FieldsSeq(`git gh go cargo pytest unittest jest vitest mocha playwright rspec mvn gradle dotnet swift
		xcodebuild make cmake gcc clang tsc eslint ruff mypy pyright pylint flake8 golangci-lint rubocop shellcheck npm pnpm yarn pip uv apt
		docker kubectl helm terraform aws ls find tree grep rg ps env curl`) {
		if !slices.Contains(covered, name) {
			t.Errorf("%s has no rule", name)
		}
	}
}

func TestDocsSayWhatWasCheckedAgainstRealOutput(t *testing.T) {
	cases, err := corpus.Load(corpus.Outputs, corpus.Captured, corpus.Fresh)
	if err != nil {
		t.Fatal(err)
	}
	rules := builtin(t)
	for _, rule := range rules {
		for _, e := range captured(t, rule) {
			cases = append(cases, corpus.Case{Command: e.Command, Output: e.Output})
		}
	}
	checked := map[string][]string{}
	x := newSet(t).index()
	for _, c := range cases {
		calls := shell.Parse(c.Command)
		for _, f := range x.find(calls, c.Output) {
			if len(f.commands) == 0 || f.sign != "" && f.sure {
				checked[f.name] = append(checked[f.name], "")
			} else if i := slices.IndexFunc(calls, f.covers); i >= 0 {
				checked[f.name] = append(checked[f.name], calls[i].Program)
			}
		}
	}
	var table strings.Builder
	table.WriteString("| Rule | Checked against real output | Not run |\n|---|---|---|\n")
	for _, rule := range rules {
		var ran, others []string
		for _, name := range programs(rule.Commands) {
			if slices.Contains(checked[rule.Name], name) {
				ran = append(ran, name)
			} else {
				others = append(others, name)
			}
		}
		if len(ran) == 0 && len(checked[rule.Name]) > 0 {
			ran = []string{"found by content"}
		}
		fmt.Fprintf(&table, "| `%s` | %s | %s |\n", rule.Name, strings.Join(ran, ", "), strings.Join(others, ", "))
	}
	page, err := os.ReadFile("../../docs/commands.md")
	if err != nil || !strings.HasSuffix(strings.ReplaceAll(string(page), "\r\n", "\n"), table.String()) {
		t.Errorf("docs/commands.md (error %v) must end with:\n%s", err, table.String())
	}
}
