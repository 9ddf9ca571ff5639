package command

import (
	"slices"
	"strings"
	"testing"

	"github.com/wring/wring/router"
)

func TestWhichRulesApply(t *testing.T) {
	for _, c := range []struct {
		line, text, rules string
		kind              router.Kind
	}{
		{line: "cd api && FOO=1 uv run python -m pytest -x", rules: "pytest", kind: router.Test},
		{line: "sudo .venv/bin/pip3 install rich", rules: "pip", kind: router.Log},
		{line: "kubectl -n shop describe pod web", rules: "kubectl-describe", kind: router.Log},
		{line: "grep -nri rate .", rules: "search", kind: router.Search},
		{line: "grep --color=never rate tax.py"},
		{line: "find . -name '*.go'", rules: "listing", kind: router.Listing},
		{line: `find . -name '*.go' -exec cat {} \;`},
		{line: "aws s3 cp s3://shop/app.yaml -", rules: "aws"},
		{line: "terraform plan --help"},
		{line: "docker run shop build"},
		{line: "pytest; ./print-config", rules: "pytest"},
		{line: "pytest | jq .", rules: "pytest"},
		{line: "make test", text: "platform linux -- Python 3.12\n", rules: "make pytest", kind: router.Test},
		{line: "npm test", text: "\x1b[1mTest Suites: \x1b[0m1 passed\r\n", rules: "npm jest", kind: router.Test},
		{text: "Hello\nProgress: resolved 1\nLockfile is up to date, resolution step is skipped\n", rules: "pnpm", kind: router.Log},
		{text: "SAMPLE = '''\nTest Suites: 1 passed\nTest Suites: 2 passed\n'''\n", rules: "jest"},
	} {
		m := newSet(t).Match(c.line, c.text)
		var names []string
		for _, stage := range m.Stages {
			names = append(names, strings.TrimPrefix(stage.Name(), "rule "))
		}
		if got := strings.Join(slices.Compact(names), " "); got != c.rules || m.Kind != c.kind {
			t.Errorf("%q, %q: rules %q and kind %q, want %q and %q", c.line, c.text, got, m.Kind, c.rules, c.kind)
		}
	}
}

// The later program prints the very lines that the rule takes for noise.
func TestLaterOutputIsNeverEaten(t *testing.T) {
	for _, rule := range builtin(t) {
		for _, e := range rule.examples() {
			later := "REPORT\n" + e.Output
			e.Output += later
			m := newSet(t).Match(e.Command+"; ./report", e.Output)
			text, err := e.apply(t.Context(), router.Route{Kind: router.Log, Mode: router.Auto}, m.Stages)
			if err != nil || !strings.Contains(text, later) {
				t.Errorf("rule %q: error %v, view:\n%s", rule.Name, err, text)
			}
		}
	}
}

func TestRuleAppliesUpToItsEnd(t *testing.T) {
	e := Example{
		Command: "cargo build && ./target/debug/shop",
		Output:  "   Compiling shop v0.2.0\n    Finished `dev` profile in 3s\nCompiling prices v1.2.3\n",
		Shows:   []string{"Finished", "Compiling prices"},
		Hides:   []string{"Compiling shop"},
	}
	if err := e.test(t.Context(), newSet(t)); err != nil {
		t.Error(err)
	}
}

func TestRunThatWasCutShortKeepsItsLastLine(t *testing.T) {
	e := Example{
		Command: "timeout 60 ctest",
		Failed:  true,
		Output:  "    Start 1: wraps\n1/2 Test #1: wraps ....   Passed    0.01 sec\n    Start 2: hangs\n",
		Shows:   []string{"Start 2: hangs"},
		Hides:   []string{"Start 1"},
	}
	if err := e.test(t.Context(), newSet(t)); err != nil {
		t.Error(err)
	}
}

func TestRuleCannotHideAFailure(t *testing.T) {
	rule := Rule{Name: "greedy", Commands: []string{"deploy"}, Strip: []string{`: .*`}, Omit: []Omit{{What: "lines", Lines: []string{`step`}}}}
	rule.Examples = []Example{{
		Output: "step 1 done\nstep 2 ERROR no space left\nERROR in upload: quota exceeded\n",
		Shows:  []string{"no space left", "quota exceeded"},
		Hides:  []string{"step 1"},
	}}
	if err := rule.Test(t.Context()); err != nil {
		t.Error(err)
	}
}

func TestOnlyNeededRulesAreLoaded(t *testing.T) {
	set := newSet(t)
	set.Match("make test", "platform linux -- Python 3.12\n")
	for _, e := range set.index().entries {
		if loaded := e.compiled != nil; loaded != (e.name == "make" || e.name == "pytest") {
			t.Errorf("rule %q: loaded is %v", e.name, loaded)
		}
	}
}

// BenchmarkFirstCall shows what a new process pays, against parsing every rule.
func BenchmarkFirstCall(b *testing.B) {
	for name, line := range map[string]string{"no rule": "./report", "one rule": "pytest -x"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				newSet(b).Match(line, "1 passed in 0.1s\n")
			}
		})
	}
	b.Run("every rule", func(b *testing.B) {
		for b.Loop() {
			for _, e := range newIndex(nil).entries {
				e.load()
			}
		}
	})
}
