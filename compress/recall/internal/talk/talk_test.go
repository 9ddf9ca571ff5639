package talk

import (
	"strings"
	"testing"
)

func said(text string, byUser bool) string {
	var parts []string
	for _, s := range Read(text, byUser) {
		if s.Act != Topic && (s.Act != Choice || !s.Weak) {
			parts = append(parts, string(s.Act)+"="+s.Label)
		}
	}
	return strings.Join(parts, " | ")
}

func TestWaysToSayOneThing(t *testing.T) {
	const thing = "audit log export"
	for act, frames := range map[Act][]string{
		Done: {"X is done and merged.", "Knocked out X this morning.", "X landed yesterday.", "Got X over the line.", "Just pushed X.", "✅ X", "- [x] X", "X — done.",
			"We can cross X off the list.", "X is live.", "Took care of X.", "Managed to finish X.", "X has been implemented.", "I've finished X.", "X is behind us.",
			"Good news: X is finished.", "Happy to report that X now works.", "Finally got around to finishing X.", "The PR for X was merged.",
			"Closed out X before lunch.", "X is no longer on the to-do list.", "You can consider X done.", "Spent the morning on X and it's working now.", "X went out with the last release.", "[DONE] X"},
		Todo: {"X is still outstanding.", "Haven't touched X.", "We still owe X.", "Parking X for now.", "X can wait.", "X is on the backlog.", "Tomorrow I'll tackle X.",
			"Someone needs to pick up X.", "Left to do: X.", "Remind me to do X.", "- [ ] X", "X isn't done yet.", "Next up is X.", "I didn't get to X.", "X hasn't been started.",
			"That leaves X.", "We should do X at some point.", "Next I'll move on to X.", "X will have to wait until next sprint.", "Still on my plate: X.", "After that comes X.",
			"No progress on X so far.", "X needs to happen before launch.", "Next steps:\n1. X", "X is yet to be done.", "Eventually we'll want X."},
		Choice: {"We'll go with X.", "Opted for X.", "Landed on X.", "X it is.", "The call is X.", "Sticking with X.", "X is the way to go.", "The team agreed on X.",
			"Ended up choosing X.", "**Decision:** X", "After some debate we picked X.", "I'm going with X because it is simpler.", "X gets my vote.", "We're switching to X.",
			"In the end I went for X.", "We're adopting X.", "X seemed like the best option."},
		Problem: {"We keep hitting X.", "Logs show X.", "Blocked by X.", "X cropped up again.", "Users are reporting X.", "Bug: X", "X is biting us.", "The problem is X.",
			"Heads up: we're running into X.", "Currently debugging X.", "Unfortunately there's X.", "Something's off: X.", "X is causing trouble.", "I'm still chasing X.", "Got paged for X.",
			"The build broke because of X.", "Testing turned up X."},
		Reject: {"We decided against X.", "Let's not use X.", "X is off the table.", "Dropping X.", "We won't be using X.", "Ruled out X."},
	} {
		for _, frame := range frames {
			text := strings.Replace(frame, "X", "the "+thing, 1)
			if got := said(text, false); !strings.HasPrefix(got, string(act)+"=") || !strings.Contains(got, thing) || strings.Contains(got, "|") {
				t.Errorf("%q: got %q, want %s", text, got, act)
			}
		}
	}
}

func TestTalkThatStatesNothing(t *testing.T) {
	for _, text := range []string{
		"Now let me update the parser.", "I'll read the config first.", "Is the migration done?", "If the cache is ready, we use Redis.", "We could go with Kafka.",
		"No errors so far.", "Let me check whether the bug is fixed.", "Once the export is done, we can relax.", "We have not decided on a queue.", "Errors: none",
		"```\nDecided: Mongo\n```", "> Decided: Mongo", "<system-reminder>\nDecided: Mongo\n</system-reminder>", "It seems that the test file was created.",
		"I'll use the view command.", "See https://example.com/a.html and Node.js, and/or more.", "Nothing is broken.", "I'll use a loop here.",
	} {
		if got := said(text, false); got != "" {
			t.Errorf("%q: got %q", text, got)
		}
	}
}

func TestStatements(t *testing.T) {
	for text, want := range map[string]string{
		"Can you add a retry loop?":                         "request=add a retry loop",
		"No, keep the old port.":                            "decline= | correction=No, keep the old port",
		"Never push to main.":                               "correction=Never push to main",
		"How about Valkey for sessions?":                    "proposal=Valkey for sessions",
		"Switching from MySQL to Postgres.":                 "choice=Postgres instead of MySQL",
		"The parser is done, but the lexer isn't done yet.": "done=parser | todo=lexer",
		"\ufeffTODO: paging\r\n":                            "todo=paging",
		"See [a.go](/x/a.go:12) and `web/b.tsx:3`.":         "file=a.go | file=web/b.tsx",
		"GET /v1/users reads the user_roles table.":         "endpoint=GET /v1/users | table=user_roles table",
		"On Python 3.12 the p95 is 120ms.":                  "setting=Python 3.12 | measure=p95 120ms",
	} {
		if got := said(text, true); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestRulesNameKnownClasses(t *testing.T) {
	_, rules, _ := strings.Cut(rulesText, "$lead =")
	for _, field := range strings.FieldsFunc(rules, func(r rune) bool { return strings.ContainsRune(" |?\r\n", r) }) {
		if field[0] == '$' && field != "$rivals" && english().classes[field] == nil {
			t.Errorf("no class %s", field)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{"Done: a, b — it's `x y`.", "<task>\n- [x] [a](b)", "'ll n't : —", "<a b>c</a>", "use 've"} {
		f.Add(seed, true)
	}
	f.Fuzz(func(t *testing.T, text string, byUser bool) {
		for _, s := range Read(text, byUser) {
			if s.Act == "" || s.Act == none {
				t.Errorf("%+v", s)
			}
		}
	})
}

// No rule names these verbs: their form and their place in the clause tell.
func TestVerbsThatNoRuleNames(t *testing.T) {
	for _, verb := range [][3]string{{"throttle", "throttled", "throttling"}, {"backfill", "backfilled", "backfilling"}, {"localise", "localised", "localising"}, {"shard", "sharded", "sharding"}} {
		forms := strings.NewReplacer("VED", verb[1], "VING", verb[2], "V", verb[0], "X", "the audit export")
		for act, frames := range map[Act][]string{
			Done:    {"I VED X.", "We've VED X.", "VED X this morning.", "X has been VED.", "X is now VED."},
			Todo:    {"I haven't VED X.", "X hasn't been VED yet.", "X needs VING.", "X has to be VED.", "We also need to V X."},
			Request: {"Can you V X?", "Please V X.", "Now V X.", "Let's V X.", "I'd like you to V X."},
			Choice:  {"We'll V X nightly instead of hourly.", "Let's V X by tenant rather than by date.", "We'll V X in Postgres.", "From now on we V X."},
		} {
			for _, frame := range frames {
				if text := forms.Replace(frame); !strings.HasPrefix(said(text, true), string(act)+"=") || !strings.Contains(said(text, true), "audit export") {
					t.Errorf("%q: got %q, want %s", text, said(text, true), act)
				}
			}
		}
	}
	for _, text := range []string{"I checked the logs.", "We need the logs.", "Explain the parser.", "Thanks a lot.", "Maybe the cache.", "Are the tests green?", "Based on the logs, it is slow.", "I wanted a shorter name.", "Inside the loop.", "Is it all there? (create, modify, delete)?"} {
		if got := said(text, true); got != "" {
			t.Errorf("%q: got %q", text, got)
		}
	}
}

func TestEndlessSentenceIsReadInParts(t *testing.T) {
	if got := len(sentences(strings.Repeat("word ", 3*mostWords))); got != 3 {
		t.Errorf("%d sentences", got)
	}
}
