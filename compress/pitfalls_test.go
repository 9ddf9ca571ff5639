package compress_test

import (
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/wring/wring/compress"
	"github.com/wring/wring/compress/records"
)

func TestShortOutputIsUnchanged(t *testing.T) {
	for _, in := range []compress.Input{
		{},
		{Text: "ok\n"},
		{Text: "a\nb\nc\nd\ne\nf\ng\nh\ni\n", Command: "ls"},
		{Text: `{"states":["new","paid","sent","lost"]}`},
		{Text: "fine\n", ExitCode: 7},
		{Text: "\xff\x00\xfe"},
	} {
		if res := mustCompress(t, in); res.Text != in.Text || res.Passthrough != compress.Short {
			t.Errorf("%q became %q (%s)", in.Text, res.Text, res.Passthrough)
		}
	}
}

func TestEveryChangedPathIsListed(t *testing.T) {
	text := "On branch main\nChanges not staged for commit:\n  (use \"git add <file>...\" to update what will be committed)\n" + numbered(40, "\tmodified:   src/part%d.go")
	res := mustCompress(t, compress.Input{Text: text, Command: "git status"})
	for i := range 40 {
		wantShown(t, res.Text, fmt.Sprintf("part%d.go", i))
	}
}

func TestLaterCommandsOutputSurvives(t *testing.T) {
	for _, hits := range []int{40, 4000} {
		text := numbered(hits, "conf/a.conf:%d:listen on port 8080 of the host") + "---\nLinux\n"
		res := mustCompress(t, compress.Input{Text: text, Command: "grep -Hn port conf/a.conf; echo ---; uname"})
		wantShown(t, res.Text, "a.conf", "\n---\nLinux\n")
	}
}

func TestNoVerdictIsInvented(t *testing.T) {
	build := numbered(60, "go: downloading example.com/dep%d v1.0.0") + "# example.com/app\n./main.go:9:2: undefined: loadCfg\nFAIL\texample.com/app [build failed]\n"
	res := mustCompress(t, compress.Input{Text: build, Command: "go test ./...", ExitCode: 1})
	wantShown(t, res.Text, "main.go:9:2: undefined: loadCfg", "[build failed]")
	if strings.Contains(strings.ToLower(res.Text), "pass") {
		t.Errorf("a failed build speaks of passing:\n%s", res.Text)
	}

	for _, colour := range []string{"", "\x1b[1m\x1b[31m"} {
		collect := "===== test session starts =====\n" + numbered(40, "plugins: part%d-1.0") + "===== ERRORS =====\n____ ERROR collecting tests/test_a.py ____\n" +
			"tests/test_a.py:1: in <module>\n    import ledger\n" + colour + "E   ModuleNotFoundError: No module named 'ledger'\n===== 1 error in 0.04s =====\n"
		res = mustCompress(t, compress.Input{Text: collect, Command: "pytest", ExitCode: 2, Budget: 100})
		wantShown(t, res.Text, "tests/test_a.py:1", "ModuleNotFoundError: No module named 'ledger'", "1 error")
	}
}

func TestHitsKeepTheirPathsAndNumbers(t *testing.T) {
	text := "internal/configuration/errors.go:88: return context.Canceled\n" + numbered(20, "cmd/tool/main%d.go:3:import \"context\"") +
		"web/api.go:12:first := context.TODO()\nweb/api.go:90:second := context.Background()\n"
	res := mustCompress(t, compress.Input{Text: text, Command: "grep -rn context ."})
	wantShown(t, res.Text, "internal/configuration/errors.go:88: return context.Canceled", "web/api.go", "12:first := context.TODO()", "90:second := context.Background()")
}

func TestFailureStaysUnderItsOwnJob(t *testing.T) {
	for _, indent := range []string{"", "  "} {
		var text strings.Builder
		for job := range 9 {
			fmt.Fprintf(&text, "=== job %d ===\n%s", job, numbered(200, indent+"copied block %d"))
			if job == 6 {
				text.WriteString(indent + "error: disk is full\n")
			}
		}
		view := mustCompress(t, compress.Input{Text: text.String()}).Text
		before, _, found := strings.Cut(view, "error: disk is full")
		if !found || !strings.HasPrefix(before[strings.LastIndex(before, "=== job"):], "=== job 6 ===") {
			t.Errorf("the failure left job 6:\n%s", view)
		}
	}
}

func TestFileReadsAreExact(t *testing.T) {
	text := strings.Repeat("retry: 3  \r\n", 3000) + "\x1b[1m\r\n\r\n\r\n"
	for _, in := range []compress.Input{
		{Command: "cd svc && cat app.yaml"},
		{Command: "sed -n '1,4000p' app.yaml"},
		{Command: "git show HEAD:app.yaml"},
		{Command: "cat app.yaml | head -n 4000"},
		{Command: "cat Makefile && make"},
		{Command: "cat tsconfig.json"},
		{Path: `C:\svc\app.yaml`},
		{},
	} {
		in.Text = text
		if res := mustCompress(t, in); res.Text != text || res.Passthrough != compress.Exact {
			t.Errorf("%q %q: changed by %v", in.Command, in.Path, res.Stages)
		}
	}
}

func TestRareLinesAndValuesSurvive(t *testing.T) {
	for _, at := range []int{1, 2500, 4990} {
		var regular, varied strings.Builder
		for i := range 5000 {
			status := 200
			if i == at {
				status = 500
				regular.WriteString("worker 7 was reaped by signal 9\n")
			}
			fmt.Fprintf(&regular, "2027-01-02 10:%02d:%02d GET /orders/%d status %d took %dms\n", i/100, i%60, i*7, status, 3+i%40)
			fmt.Fprintf(&varied, "10.0.0.%d [02/Jan/2027:10:00:%02d] GET /%s %d %s\n", i%200, i%60, word(i), status, word(i*3))
		}
		res := mustCompress(t, compress.Input{Text: regular.String()})
		wantShown(t, res.Text, "reaped by signal 9", fmt.Sprintf("/orders/%d status 500", at*7))
		if res.TokensAfter > 400 {
			t.Errorf("%d tokens for one template:\n%s", res.TokensAfter, res.Text)
		}
		wantShown(t, mustCompress(t, compress.Input{Text: varied.String()}).Text, "/"+word(at)+" 500")
	}
}

func TestOneErrorWithManyNamesFitsTheBudget(t *testing.T) {
	var text strings.Builder
	for i := range 3000 {
		fmt.Fprintf(&text, "2027-01-02 10:00:%02d ERROR login failed for %s after %d tries\n", i%60, word(i), i%9)
		if i == 1700 {
			text.WriteString("2027-01-02 10:00:20 ERROR replica lost its quorum\n")
		}
	}
	res := mustCompress(t, compress.Input{Text: text.String()})
	wantShown(t, res.Text, "login failed", "replica lost its quorum")
	if res.OverBudget {
		t.Errorf("%d tokens", res.TokensAfter)
	}
}

func TestCutsFallBetweenCharacters(t *testing.T) {
	text := strings.Repeat("añ日🙂", 3000)
	for limit := range 12 {
		for _, option := range []compress.Option{compress.WithBudget(300 + limit), compress.WithCap(compress.MinCap + limit)} {
			if res := mustCompress(t, compress.Input{Text: text}, option); !utf8.ValidString(res.Text) || res.Ref == "" {
				t.Fatalf("limit %d: %q", limit, res.Text)
			}
		}
	}
}

func TestBadBytesAreRecovered(t *testing.T) {
	for name, text := range map[string]string{
		"invalid and NUL": numbered(2000, "line %d of the log, all in order") + "\xff\x00\xfe\n",
		"CRLF":            numbered(2000, "line %d of the log\r"),
		"one 5 MB line":   strings.Repeat("word and ", 5<<20/9) + "fatal: the end",
		"one 5 MB word":   strings.Repeat("a", 5<<20),
	} {
		if res := mustCompress(t, compress.Input{Text: text}); res.Ref == "" || res.OverBudget || strings.Contains(text, "fatal") != strings.Contains(res.Text, "fatal: the end") {
			t.Errorf("%s: %d tokens, ref %q", name, res.TokensAfter, res.Ref)
		}
	}
	binary := strings.Repeat("\x00\x01\xff\xfeELF", 5000)
	if res := mustCompress(t, compress.Input{Text: binary}); res.Text != binary || res.Passthrough != compress.Binary {
		t.Errorf("binary data: %s", res.Passthrough)
	}
}

func TestDeepNestingDoesNotOverflowTheStack(t *testing.T) {
	defer debug.SetMaxStack(debug.SetMaxStack(16 << 20))
	deep := strings.Repeat("[", 500_000) + strings.Repeat("]", 500_000)
	for _, before := range []string{`{"Time":"1","Action":"run"}`, `{"level":"error"}`, "10:00:00 INFO ready", "Some words make a sentence of this line, as prose does."} {
		text := strings.Repeat(before+"\n", 50) + `{"Time":"1","Action":"output","a":` + deep + "}\n"
		if res, err := newEngine(t).Compress(t.Context(), compress.Input{Text: text}); err != nil || len(res.Discarded) > 0 {
			t.Errorf("after %s: %v %v", before, err, res.Discarded)
		}
	}
}

func TestLongMessagesAreNotCopiedForEachPart(t *testing.T) {
	const parts = 20_000
	commit := "commit " + strings.Repeat("a1", 20) + "\nAuthor: A <a@example.com>\nDate:   Mon Jan 4 10:00:00 2027 +0000\n\n"
	for _, in := range []compress.Input{
		{Command: "git log", Text: commit + strings.Repeat("    more\n", parts) + commit},
		{Command: "gcc a.c", Text: "a.c:1:1: warning: odd\n" + strings.Repeat("  because\n", parts) + strings.Repeat("a.c:2:1: warning: unused\n", 9)},
		{Command: "gcc a.c", Text: "a.c:1:1: warning: odd" + strings.Repeat(" case 1", parts) + strings.Repeat("\na.c:2:1: warning: unused", 9)},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		mustCompress(t, in)
		runtime.ReadMemStats(&after)
		if times := (after.TotalAlloc - before.TotalAlloc) / uint64(len(in.Text)); times > 1000 {
			t.Errorf("%.40q allocated %d times its size", in.Text, times)
		}
	}
}

func TestFieldQueryThatMultipliesIsRefused(t *testing.T) {
	path := "#(id" + strings.Repeat("|[@this,@this]", 9) + ")#"
	if _, err := compress.New(compress.WithFields(records.Options{Strip: []string{path}})); !errors.Is(err, compress.ErrInvalid) {
		t.Error(err)
	}
	if _, err := compress.New(compress.WithFields(records.Options{Keep: []string{`a.#(b=="x").c.#(d>1).e`}})); err != nil {
		t.Error(err)
	}
}

func TestLongRunOfSeparatorsInASearch(t *testing.T) {
	text := strings.Repeat("a.go:1:x\n", 50) + "other\n" + strings.Repeat("--\n", 100_000) + "end\n"
	if res := mustCompress(t, compress.Input{Command: "rg -n x", Text: text}); len(res.Text) > 1000 || !strings.Contains(res.Text, "end\n") {
		t.Errorf("%.1000s", res.Text)
	}
}
