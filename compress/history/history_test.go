package history_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/wring/wring/budget/tokens"
	"github.com/wring/wring/compress"
	"github.com/wring/wring/compress/history"
	"github.com/wring/wring/internal/transcript"
)

func chat(t *testing.T, exchanges ...exchange) []string {
	t.Helper()
	out, _ := compact(t, fresh(), bodyOf(transcript.Chat, "m", exchanges), history.Options{})
	return resultsOf(t, out)
}

// Pitfall 19. The Anthropic body moves its cache_control on every turn.
func TestEarlierResultsAreForwardedIdentically(t *testing.T) {
	exchanges := []exchange{serve(1), read(1, 0, 1, 60), read(1, 30, 1, 60)}
	for _, format := range formats() {
		c := fresh()
		first, _ := compact(t, c, bodyOf(format, "m", exchanges[:2]), history.Options{})
		for name, next := range map[string]*history.Compactor{"with state": c, "with none": fresh()} {
			second, report := compact(t, next, bodyOf(format, "m", exchanges), history.Options{})
			if got := resultsOf(t, second); !slices.Equal(got[:2], resultsOf(t, first)) || report.Format != string(format) || report.TokensAfter*3 > report.TokensBefore {
				t.Errorf("%s, %s: %+v\n%s", format, name, report, got)
			}
		}
	}
}

// Pitfall 20.
func TestOnlyResultTextIsTouched(t *testing.T) {
	log := transcript.Quote(serve(1).result)
	body := "\ufeff" + `{ "system" : [{"type":"text","text":` + log + `}], "future":{"content":` + log + `},"messages":[` + "\r\n" + `
		{"role":"user","content":[{"type":"text","text":` + log + `},{"type":"image","source":{"data":"AAAA"}}]},
		{"role":"assistant","content":[{"type":"redacted_thinking","data":"x"},{"type":"thinking","thinking":` + log + `,"signature":"\u0073"},
			{"type":"server_tool_use","id":"s","name":"web_fetch","input":{}},{"type":"mcp_tool_result","tool_use_id":"s","content":[{"type":"text","text":` + log + `}]},
			{"type":"tool_use","id":"a","name":"Bash","input":{"command":"./serve","n":1e400}}]},
		{"role":"user","content":[{"type":"tool_result","tool_use_id":"a","is_error":true,"cache_control":{"type":"ephemeral","ttl":"1h"},
			"content":[{"type":"image","source":{"data":"BBBB"}},{"type":"tool_reference","tool_name":"x"},{"type":"text","text":RESULT}]},{"type":"text","text":` + log + `}]}]}`
	out, _ := compact(t, fresh(), strings.Replace(body, "RESULT", log, 1), history.Options{Recovery: history.ByTool})
	view := resultsOf(t, out)[0]
	if out != strings.Replace(body, "RESULT", transcript.Quote(view), 1) || len(view) > len(log)/10 || !strings.HasPrefix(view, "Exit code 1\n") || !strings.Contains(view, "db-7: connection refused") {
		t.Errorf("got %s", out)
	}
}

func TestRetiredResultLeavesRefNamesFailuresAndReminders(t *testing.T) {
	const reminder = "<system-reminder>\nThe user says: stop at noon.\n</system-reminder>"
	run := serve(1)
	run.result += "see internal/db/pool.go and 9f8e7d6c5b4a.3f2e1d0c\n" + strings.Repeat("and so on, ", 40) + "\n" + reminder
	got := chat(t, append([]exchange{run, read(99, 0, 1, 60)}, session(20)...)...)
	for i, wants := range [][]string{{"ERROR cannot reach db-7", "exit code 1", "internal/db/pool.go", reminder}, {"[61 lines retired; names: loadFile99; wring_expand "}} {
		for _, want := range wants {
			if !isRetired(got[i]) || !strings.Contains(got[i], want) || strings.Contains(got[i], "9f8e") {
				t.Errorf("%q lacks %q", got[i], want)
			}
		}
	}
}

func TestFileInWorkGoesLastAndSupersededFirst(t *testing.T) {
	open := exchange{tool: "Read", arguments: `{"file_path":"/repo/work.go"}`, result: source(50, 0, 1, 60)}
	old := exchange{tool: "Read", arguments: open.arguments, result: source(51, 0, 1, 60)}
	exchanges := []exchange{old, open}
	for i, e := range session(30) {
		if exchanges = append(exchanges, e); i%5 == 0 {
			exchanges = append(exchanges, exchange{tool: "Edit", arguments: `{"file_path":"work.go","new_string":"x"}`, result: "done"})
		}
	}
	if got := chat(t, exchanges...); !isRetired(got[0]) || got[1] != open.result || !isRetired(got[2]) {
		t.Errorf("got %.80q", got[:3])
	}
}

func TestBatchesAreRareAndFollowThePrices(t *testing.T) {
	batches := func(prices history.Prices) (n int) {
		c, exchanges := fresh(), session(40)
		for i := range exchanges {
			_, report := compact(t, c, bodyOf(transcript.Chat, "m", exchanges[:i+1]), history.Options{Prices: prices})
			n += min(len(report.Retired), 1)
		}
		return n
	}
	if usual, free := batches(history.Prices{}), batches(history.Prices{Cached: 0, Fresh: 1}); usual < 2 || usual > 8 || free != 0 {
		t.Errorf("%d batches at the usual prices, and %d when the cache is free", usual, free)
	}
}

func TestInstructionsAndRecoveredTextStay(t *testing.T) {
	log := serve(1).result
	kept := []exchange{
		{tool: "mcp__wring__expand", arguments: `{"ref":"1"}`, result: log}, {tool: "Bash", arguments: `{"command":"wring expand 1"}`, result: log},
		{tool: "Skill", arguments: "{}", result: log},
	}
	for i, got := range chat(t, append(kept, session(30)...)...)[:len(kept)] {
		if got != log {
			t.Errorf("%s became %q", kept[i].arguments, got)
		}
	}
}

func TestResultOfAnUnseenCallStays(t *testing.T) {
	body := `{"previous_response_id":"r","input":[{"type":"function_call_output","call_id":"c","output":` + transcript.Quote(serve(1).result) + `}]}`
	if out, _ := compact(t, fresh(), body, history.Options{Recovery: history.ByTool}); out != body {
		t.Errorf("got %s", out)
	}
}

func TestHostsLinesDoNotHideRepeats(t *testing.T) {
	file := source(1, 0, 1, 40)
	codex := func(chunk string) exchange {
		return exchange{tool: "exec_command", arguments: `{"cmd":"cat a.go"}`, result: "Chunk ID: " + chunk + "\nWall time: 0.5 seconds\nProcess exited with code 0\nOriginal token count: 9\nOutput:\n" + file}
	}
	numbered := exchange{tool: "Read", arguments: `{"file_path":"b.go"}`}
	for i, line := range strings.SplitAfter(source(2, 0, 1, 40), "\n")[:41] {
		numbered.result += fmt.Sprintf("%6d→%s", i+1, line)
	}
	write := exchange{tool: "Write", arguments: `{"file_path":"b.go","content":` + transcript.Quote(source(2, 0, 1, 30)) + `}`, result: "ok"}
	got := chat(t, codex("aa"), codex("bb"), write, numbered)
	if want := "chunk bb, 0.5s exit 0 tokens 9\n[ran again; output unchanged]\n"; got[1] != want {
		t.Errorf("got %q, want %q", got[1], want)
	}
	if want := "1→func loadFile2() {\n[lines 2-30 as in the text written to b.go]\n31→\tif"; !strings.HasPrefix(got[3], want) {
		t.Errorf("got %q, want %q", got[3], want)
	}
}

func TestSearchViewsKeepPathsWhole(t *testing.T) {
	search := exchange{tool: "Bash", arguments: `{"command":"rg -n load"}`}
	for i := range 60 {
		search.result += fmt.Sprintf("services/billing/internal/part%d.go:%d:\tload(%d)\n", i/20, i+1, i)
	}
	if got := chat(t, search)[0]; len(got) > len(search.result)/2 || !strings.Contains(got, "services/billing/internal/part2.go") {
		t.Errorf("got %s", got)
	}
}

func TestRecoveryFollowsTheTools(t *testing.T) {
	body := bodyOf(transcript.Chat, "m", append(session(20), serve(1)))
	withoutTool := strings.Replace(body, "mcp__wring__expand", "expand_archive", 1)
	for _, c := range []struct {
		body        string
		asked, want history.Recovery
		wording     string
	}{
		{body, history.Offered, history.ByTool, "wring_expand "},
		{withoutTool, history.OfferedOrShell, history.ByCommand, "wring expand "},
		{withoutTool, history.Offered, history.NoRecovery, ""},
		{body, history.NoRecovery, history.NoRecovery, ""},
	} {
		out, report := compact(t, fresh(), c.body, history.Options{Recovery: c.asked})
		sent := strings.Join(resultsOf(t, out), "")
		if report.Recovery != c.want || !strings.Contains(sent, c.wording) || strings.Contains(sent, "wring") != (c.wording != "") {
			t.Errorf("%q came to %q: %.200s", c.asked, report.Recovery, sent)
		}
	}
}

func TestNoPointerToWhatTheServerMayDrop(t *testing.T) {
	body := bodyOf(transcript.Anthropic, "m", []exchange{read(1, 0, 1, 60), read(1, 0, 1, 60)})
	for name, body := range map[string]string{
		"clearing":   strings.Replace(body, `"seed"`, `"context_management":{"edits":[{"type":"clear_tool_uses_20250919"}]},"seed"`, 1),
		"truncation": strings.Replace(body, `"seed"`, `"truncation":"auto","seed"`, 1),
		"summary":    strings.Replace(body, `{"type":"tool_use","id":"call_1"`, `{"type":"compaction","content":"so far"},{"type":"tool_use","id":"call_1"`, 1),
	} {
		if out, _ := compact(t, fresh(), body, history.Options{}); out != body {
			t.Errorf("%s: %q", name, resultsOf(t, out)[1])
		}
	}
}

func TestSignedReasoningKeepsItsPrefix(t *testing.T) {
	exchanges := append([]exchange{serve(1)}, session(20)...)
	for i := range exchanges {
		exchanges[i].signed = true
	}
	for format, model := range map[transcript.Format]string{transcript.Anthropic: "claude-opus-5-5", transcript.Responses: "gpt-6-sol"} {
		c, body := fresh(), ""
		var before []string
		for n := range exchanges {
			options := history.Options{}
			if n > 15 {
				options.Recovery = history.NoRecovery // not even this may change what was sent
			}
			compact(t, c, bodyOf(format, model, slices.Concat(exchanges[:n/2], []exchange{serve(n)})), history.Options{}) // a fork
			body = bodyOf(format, model, exchanges[:n+1])
			out, report := compact(t, c, body, options)
			compact(t, c, body, history.Options{Mode: "lossless"}) // a side request
			sent := resultsOf(t, out)
			if !slices.Equal(sent[:n], before) || sent[0] == exchanges[0].result || report.Bound != n {
				t.Fatalf("%s, turn %d: %+v", model, n, report)
			}
			before = sent
		}
		if out, _ := compact(t, fresh(), body, history.Options{}); out != body {
			t.Errorf("%s: a conversation that began elsewhere was changed", model)
		}
		if out, _ := compact(t, fresh(), body, history.Options{Reasoning: history.Replay}); !slices.Equal(resultsOf(t, out), before) {
			t.Errorf("%s: the replay differs", model)
		}
		if _, _, err := fresh().Compact(t.Context(), []byte(body), history.Options{Limit: 5000}); !errors.Is(err, history.ErrLimit) || !strings.Contains(err.Error(), "signed reasoning") {
			t.Errorf("%s: %v", model, err)
		}
	}
	for model, binds := range map[string]bool{
		"claude-3-7-sonnet-latest": false, "claude-sonnet-4-20250514": false, "us.anthropic.claude-opus-4-6-v1:0": false, "claude-opus-5": false, "gpt-5.1-codex": false,
		"o3-mini": false, "claude-fable-5-1": true, "anthropic/claude-sonnet-5.5": true, "claude-opus-6": true, "gpt-5.6-sol": true, "my-deployment": true, "": true,
	} {
		out, _ := compact(t, fresh(), bodyOf(transcript.Anthropic, model, exchanges), history.Options{})
		if isRetired(out) == binds {
			t.Errorf("%q: retired is %v", model, !binds)
		}
	}
}

func TestLimitDropsWholeTurns(t *testing.T) {
	const limit = 3000
	for _, format := range formats() {
		summaries, cuts := 0, 0
		_, store := stored()
		c := history.New(history.Config{Store: store, Summarize: func(_ context.Context, body []byte, _ int) (string, error) {
			summaries++
			return fmt.Sprintf("summary %d of %d results", summaries, len(resultsOf(t, string(body)))), nil
		}})
		var exchanges []exchange
		out, dropped := "", 0
		for i := range 30 {
			exchanges = append(exchanges, exchange{tool: "Write", arguments: `{"content":` + transcript.Quote(source(i, 0, 1, 10)) + `}`, result: "ok"}, read(i, 0, 1, 20))
			body := strings.Replace(bodyOf(format, "m", exchanges), `"ok"}`+",\n", `"ok"},{"role":"user","content":"Now the tests."},`, 1)
			var report history.Report
			out, report = compact(t, c, body, history.Options{Limit: limit})
			request, _ := transcript.Parse(out)
			size, open := 0, 0
			for _, m := range request.Messages {
				size += tokens.Count(m.Text.String())
				for _, call := range m.Calls {
					size, open = size+tokens.Count(call.Arguments.String()), open+1
				}
				for _, result := range m.Results {
					if size, open = size+tokens.Count(result.Text.String()), open-1; open < 0 {
						t.Fatalf("%s: a result lacks its call: %s", format, out)
					}
				}
			}
			if size > report.TokensAfter || report.TokensAfter > limit || open != 0 || strings.Contains(out, "Now the tests.") != strings.Contains(body, "Now the tests.") {
				t.Fatalf("%s: %d tokens, %+v: %s", format, size, report, out)
			}
			if report.Dropped != dropped {
				cuts, dropped = cuts+1, report.Dropped
			}
		}
		if cuts == 0 || cuts > 12 || summaries != cuts || !strings.Contains(out, fmt.Sprintf(`\nsummary %d of `, cuts)) || !strings.Contains(out, `Fix the caf\u00e9 build.`) {
			t.Errorf("%s: %d cuts, %d summaries: %s", format, cuts, summaries, out)
		}
		if !strings.Contains(expandAll(t, store, out)[0], exchanges[1].result) {
			t.Errorf("%s: the dropped turns cannot be restored", format)
		}
	}
}

func TestErrorsNameTheCauseAndReturnABody(t *testing.T) {
	body := bodyOf(transcript.Chat, "m", session(2))
	panics := history.New(history.Config{Count: func(string) int { panic("boom") }})
	for _, c := range []struct {
		compactor *history.Compactor
		body      string
		options   history.Options
		is        error
		want      string
	}{
		{fresh(), body[:50], history.Options{}, history.ErrBody, "not valid JSON"},
		{fresh(), `{"messages":[` + strings.Repeat(`{"role":"user"},{"role":"assistant"},`, 50_000) + `{"role":"user"}]}`, history.Options{}, history.ErrBody, "50000 turns"},
		{fresh(), body, history.Options{Limit: -1}, compress.ErrInvalid, "negative"},
		{fresh(), body, history.Options{Prices: history.Prices{Cached: 2, Fresh: 1}}, compress.ErrInvalid, "price"},
		{fresh(), body, history.Options{Recovery: "post"}, compress.ErrInvalid, `"post"`},
		{fresh(), body, history.Options{Limit: 100, Recovery: history.NoRecovery}, history.ErrLimit, "cannot expand"},
		{fresh(), bodyOf(transcript.Chat, "m", session(1)), history.Options{Limit: 100}, history.ErrLimit, "last turn"},
		{panics, body, history.Options{}, nil, "boom"},
	} {
		out, _, err := c.compactor.Compact(t.Context(), []byte(c.body), c.options)
		if err == nil || c.is != nil && !errors.Is(err, c.is) || !strings.Contains(err.Error(), c.want) || string(out) != c.body {
			t.Errorf("%+v: got %v, want %q", c.options, err, c.want)
		}
	}
}

func TestDroppedTurnsLeaveTheirResumeBlock(t *testing.T) {
	exchanges := []exchange{{tool: "Write", arguments: `{"file_path":"billing/refund.go","content":"package billing"}`, result: "ok"}}
	for i := range 30 {
		exchanges = append(exchanges, exchange{tool: "Note", arguments: `{"text":` + transcript.Quote(source(i, 0, 1, 20)) + `}`, result: "ok"})
	}
	out, report := compact(t, history.New(history.Config{}), bodyOf(transcript.Anthropic, "m", exchanges), history.Options{Limit: 3000, Recovery: history.ByCommand})
	if report.Dropped == 0 || strings.Contains(out, "package billing") || !strings.Contains(out, "refund.go") {
		t.Errorf("%+v: %.900s", report, out)
	}
}

func TestCallsThatShareAnIDAreAnsweredInOrder(t *testing.T) {
	log := serve(1)
	out, report, err := fresh().CompactMessages(t.Context(), []history.Message{
		{Role: "assistant", Calls: []history.Call{{Name: "Bash", Arguments: `{"command":"cat a.go"}`}, {Name: "Bash", Arguments: log.arguments}}},
		{Role: "tool", Text: source(1, 0, 1, 300)}, {Role: "tool", Text: log.result},
	}, history.Options{Recovery: history.ByTool})
	if err != nil || out[1].Text != source(1, 0, 1, 300) || report.Views[0].Command != "cat a.go" || report.Views[1].Command != "./serve" {
		t.Errorf("%+v, %v", report, err)
	}
}

func TestARunElsewhereSupersedesNothing(t *testing.T) {
	run := func(dir string, file int) exchange {
		return exchange{tool: "exec_command", arguments: `{"cmd":"./check","workdir":"` + dir + `"}`, result: "Exit code 1\n" + source(file, 0, 1, 40) + "ERROR no config in " + dir + "\n"}
	}
	if got := chat(t, append([]exchange{run("api", 90), run("web", 91)}, session(20)...)...); !isRetired(got[0]) || !strings.Contains(got[0], "ERROR no config in api") {
		t.Errorf("got %q", got[0])
	}
}

func TestAnOldPointerGoesWithItsTarget(t *testing.T) {
	if got := chat(t, append([]exchange{read(99, 0, 1, 60), read(99, 0, 1, 60)}, session(20)...)...); !isRetired(got[0]) || !isRetired(got[1]) {
		t.Errorf("got %.80q", got[:2])
	}
}

func TestSignedPrefixSurvivesOtherModelsAndStrippedReasoning(t *testing.T) {
	exchanges := append([]exchange{serve(1)}, session(20)...)
	for _, format := range []transcript.Format{transcript.Anthropic, transcript.Responses} {
		c, options := fresh(), history.Options{Prices: history.Prices{Cached: 0.1, Fresh: 1.25}}
		var before []string
		for n := range exchanges {
			if exchanges[n].signed = true; n > 2 {
				exchanges[n-3].signed = false
			}
			compact(t, c, bodyOf(format, "claude-haiku-4-5", exchanges[:n+1]), options)
			out, _ := compact(t, c, bodyOf(format, "claude-opus-5-5", exchanges[:n+1]), options)
			if sent := resultsOf(t, out); slices.Equal(sent[:n], before) && sent[0] != exchanges[0].result {
				before = sent
			} else {
				t.Fatalf("%s, turn %d: %.60q", format, n, sent)
			}
		}
	}
}
