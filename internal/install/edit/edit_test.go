package edit

import (
	"errors"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/wring/wring/internal/seeded"
)

func ours(command string) bool { return strings.Contains(command, "/wring") }

// documents returns one of each format, for a binary in dir.
func documents(dir string) map[string]Document {
	program := dir + "/wring"
	handler := `{"command": ` + Quote(program) + `}`
	return map[string]Document{
		"json": {JSON("{}\n"), []Entry{
			Hooks{[]Hook{{"After", `{"matcher": "x", "hooks": [` + handler + `]}`}, {"Start", handler}}, ours},
			Rule{Path: []string{"permissions", "allow"}, Text: "expand"},
			Member{[]string{"servers", "wring"}, handler, []string{"command"}, ours},
		}},
		"toml":   {TOML, []Entry{Table{[]string{"servers", "wring"}, program, ours}}},
		"map":    {YAML, []Entry{Item{"extensions", "wring", "type: stdio\n", "cmd", program, ours}}},
		"list":   {YAML, []Entry{Item{Key: "read", Value: program, Ours: ours}}},
		"script": {Script, []Entry{Block("run " + program + "\n")}},
	}
}

// checkRoundTrip states the laws of a document. It returns the error of a text that is refused.
func checkRoundTrip(t rapid.TB, format, text string) error {
	old, moved := documents("/old")[format], documents(`/new "dir" #é`)[format]
	added, err := old.Add(text)
	if err != nil {
		return err
	}
	if again, err := old.Add(added); again != added || !old.Has(added) {
		t.Fatalf("a second Add of %q gave %q, %v", added, again, err)
	}
	repaired, err := moved.Add(added)
	if direct, _ := moved.Add(text); err != nil || strings.Contains(repaired, "/old") && !strings.Contains(text, "/old") ||
		strings.Count(repaired, "/new") != strings.Count(direct, "/new") {
		t.Fatalf("the repair of %q gave %q, %v", added, repaired, err)
	}
	for _, installed := range []string{added, repaired} {
		if got, err := moved.Remove(installed, text); got != text {
			t.Fatalf("Remove of %q gave %q, %v; want %q", installed, got, err, text)
		}
	}
	return nil
}

func pick(t *rapid.T, choices ...string) string { return rapid.SampledFrom(choices).Draw(t, "choice") }

func gap(t *rapid.T) string {
	return pick(t, "", "", " ", "\n", "\n  ", "\n\n\t", " // a, b } \n", " /* ] */ ", "\n  /* a\n b */")
}

func container(t *rapid.T, brackets string, children ...string) string {
	var kept []string
	for _, child := range rapid.Permutation(children).Draw(t, "order") {
		if rapid.Bool().Draw(t, "kept") {
			kept = append(kept, gap(t)+child+gap(t))
		}
	}
	body := strings.Join(kept, ",")
	if kept != nil {
		body += pick(t, "", "", ",")
	}
	return brackets[:1] + body + gap(t) + brackets[1:]
}

func someJSON(t *rapid.T) string {
	group := `{"hooks":` + container(t, "[]", `{"command":"guard.sh"}`, `{"command":"other hook claude"}`) + "}"
	return gap(t) + container(t, "{}",
		`"model": "a // b"`, `"big": 18446744073709551615.0`,
		`"hooks":`+container(t, "{}", `"After":`+container(t, "[]", group, "7"), `"Start":`+container(t, "[]"), `"Other": []`),
		`"permissions":`+container(t, "{}", `"allow":`+container(t, "[]", `"ls"`, `"expand"`), `"deny":["rm"]`),
		`"servers":`+container(t, "{}", `"other":{"command":"x"}`)) + pick(t, "", "\n", " // end")
}

func someLines(t *rapid.T, groups ...[]string) string {
	var lines []string
	for _, choices := range rapid.Permutation(groups).Draw(t, "order") {
		lines = append(lines, pick(t, choices...), pick(t, "", "", "\n", "# note\n", "  # indented\n"))
	}
	return strings.Join(lines, "")
}

func someText(t *rapid.T, format string) string {
	other := []string{"", "model: x\n", "model: >\n  two\n  lines\n", "other:\n- a\n"}
	var text string
	switch format {
	case "json":
		text = pick(t, someJSON(t), someJSON(t), someJSON(t), gap(t))
	case "toml":
		text = pick(t, "", "model = 'x'\n", "doc = '''\n[servers.wring]\n'''\n") +
			someLines(t, []string{"", "[servers.other]\ncommand = 'x'\nargs = [\n 'a',\n]\n", "[servers]\n"}, []string{"", "[[list]]\n"})
	case "map":
		text = pick(t, "", "---\n") + someLines(t, other, []string{"", "extensions:\n", "extensions: {}\n", "extensions: null # none\n",
			"extensions: # mine\n    dev:\n        args:\n        - a\n\n    # off\n    two: {a: b}\n", "extensions: {dev: {a: b}}\n"})
	case "list":
		text = someLines(t, other, []string{"", "read:\n", "read: []\n", "read: A.md # c\n", "read: 'A B.md'\n", "read: [A.md, B.md] # c\n",
			"read: [\n  A.md,\n]\n", "read:\n- A.md\n", "read:\n  - A.md\n  # - B.md\n", "'read':\n    -   A.md\n"})
	default:
		text = someLines(t, []string{"", "export A=b\n"})
	}
	if rapid.Bool().Draw(t, "unterminated") && !strings.HasSuffix(text, "lines\n") {
		text = strings.TrimSuffix(text, "\n")
	}
	return pick(t, "", "", bom) + strings.ReplaceAll(text, "\n", pick(t, "\n", "\r\n"))
}

func TestRoundTrip(t *testing.T) {
	for format, document := range documents("/old") {
		t.Run(format, func(t *testing.T) {
			seeded.Check(t, func(t *rapid.T) {
				text := someText(t, format)
				if err := checkRoundTrip(t, format, text); err != nil {
					t.Fatalf("%q was refused: %v", text, err)
				}
				added, _ := document.Add(text)
				if strings.Contains(text, "\r\n") && strings.Count(added, "\n") != strings.Count(added, "\r\n") {
					t.Fatalf("mixed line endings in %q", added)
				}
			})
		})
	}
}

func TestEditsInBetweenStay(t *testing.T) {
	for _, test := range []struct{ name, format, original, edited, want string }{
		{"a group shared with guard.sh", "json", "",
			`{"hooks": {"After": [{"matcher": "x", "hooks": [{"command": "/wring"}, {"command": "guard.sh"}]}]}}`,
			`{"hooks": {"After": [{"matcher": "x", "hooks": [ {"command": "guard.sh"}]}]}}`},
		{"a rule after ours", "json", "{}", "{\"permissions\": {\"allow\": [\n  \"expand\",\n  \"ls\"\n]}}", "{\"permissions\": {\"allow\": [\n  \"ls\"\n]}}"},
		{"a neighbour under a comment", "json", "{}", "{\"permissions\": {\"allow\": [ // c\n\"expand\", \"ls\"]}}", "{\"permissions\": {\"allow\": [ // c\n \"ls\"]}}"},
		{"a comment in our container", "json", "{}", "{\"servers\": { // mine\n\"wring\": {\"command\": \"/wring\"}\n}}", "{\"servers\": { // mine\n}}"},
		{"a table after ours", "toml", "a = 1\n", "a = 1\n\n[servers.wring]\ncommand = '/wring'\nargs = [\n'x'\n]\n# mine\n[b]\n[servers.wring.env]\nA = 'b'\n", "a = 1\n# mine\n[b]\n"},
		{"a file that its host rewrote", "map", "", "extensions:\n  wring:\n    cmd: /wring\n    args:\n    - a\n  dev:\n    a: b\nz: 1\n", "extensions:\n  dev:\n    a: b\nz: 1\n"},
		{"an item after ours", "list", "read: A.md\n", "read:\n  - A.md\n  - /wring\n  - B.md\n", "read:\n  - A.md\n  - B.md\n"},
		{"lines after ours", "script", "a\n", "a\n" + blockStart + "\nx\n" + blockEnd + "\nb\n", "a\nb\n"},
	} {
		if got, err := documents("")[test.format].Remove(test.edited, test.original); got != test.want {
			t.Errorf("%s: got %q, %v; want %q", test.name, got, err, test.want)
		}
	}
}

func TestRepairKeepsWhatTheUserAdded(t *testing.T) {
	for format, text := range map[string]string{
		"json": `{"hooks": {"After": [{"hooks": [{"command": "guard.sh"}, {"command": "/new/wring"}]}], "Start": [{"command": "/new/wring"}]},
			"permissions": {"allow": ["expand"]}, "servers": {"wring": {"command": "/old/wring", "args": ["--root", "/src"]}}}`,
		"toml": "[servers.wring]\ncommand = \"/old/wring\" # c\nargs = ['--root']\n",
		"map":  "extensions:\n  wring:\n    cmd: \"/old/wring\"\n    enabled: false\n",
	} {
		if got, err := documents("/new")[format].Add(text); got != strings.ReplaceAll(text, "/old", "/new") {
			t.Errorf("%s: got %q, %v", format, got, err)
		}
	}
}

func TestOneHookForEachEvent(t *testing.T) {
	hooks := Document{JSON("{}"), []Entry{Hooks{[]Hook{{"A", `{"command": "/wring"}`}}, ours}}}
	got, err := hooks.Add(`{"hooks": {"A": [{"command": "/wring"}, {"command": "/b/wring"}], "Gone": [{"command": "/wring"}]}}`)
	if want := `{"hooks": {"A": [{"command": "/wring"}]}}`; got != want {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestRefusals(t *testing.T) {
	for _, test := range []struct{ format, text, cause string }{
		{"json", "{\n\"a\": }", "line 2"},
		{"json", "[]", "not a JSON object"},
		{"json", `{"hooks": []}`, `"hooks" is not an object`},
		{"json", `{"permissions": {"allow": "ls"}}`, `"permissions.allow" is not a list`},
		{"json", `{"servers": {"wring": {"url": "x"}}}`, ErrTaken.Error()},
		{"json", "\xff\xfe{\x00}\x00", "UTF-16"},
		{"toml", "a = 1\nb =", "line 2"},
		{"toml", "servers = {}", "cannot be edited safely"},
		{"toml", "[servers.wring]\ncommand = 'mine'", ErrTaken.Error()},
		{"map", "a: 1\n\tb: 2", "line 2"},
		{"map", "{a: b}", "cannot be edited safely"},
		{"map", "extensions:\n  - a", "cannot be edited safely"},
		{"map", "extensions:\n  wring:\n    uri: x", ErrTaken.Error()},
		{"script", blockStart + "\nmine\n", "once and in that order"},
	} {
		if _, err := documents("")[test.format].Add(test.text); err == nil || !strings.Contains(err.Error(), test.cause) {
			t.Errorf("%q: got %v, want %q", test.text, err, test.cause)
		}
	}
	if _, err := (Document{Text, []Entry{Whole(Signature)}}).Add("mine"); !errors.Is(err, ErrTaken) {
		t.Errorf("a file of the user's: got %v", err)
	}
}

// Whatever is accepted comes back byte for byte, and nothing panics.
func FuzzRoundTrip(f *testing.F) {
	for _, seed := range []string{`{"hooks": {"After": [{"hooks": []},]}} // c`, "[servers.a]\nb = 1", "read: [a]\nextensions:\n  a: b\n", "read: a\n", "read:\n- /wring\n", "read: /wring"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for format, document := range documents("") {
			if _, err := document.Remove(text, ""); err == nil && !document.Has(text) {
				_ = checkRoundTrip(t, format, text)
			}
		}
	})
}

func TestFilesPastTheLimitsAreRefused(t *testing.T) {
	deep := strings.Repeat("[", 1001) + strings.Repeat("]", 1001)
	for _, c := range []struct {
		format     Format
		text, want string
	}{
		{JSON("{}"), `{"a":` + deep + "}", "1000 levels"},
		{JSON("{}"), `{/* " */"a":` + deep + "}", "1000 levels"},
		{JSON("{}"), "{// \"\n\"a\":" + deep + "}", "1000 levels"},
		{JSON("{}"), `{"a":"` + deep + `"/*` + deep + "*/}//" + deep, ""},
		{YAML, strings.Repeat("a:\n", 4000), `line 2: key "a" is already defined`},
		{YAML, "list:\n" + strings.Repeat("- a: 1\n", 5000), "5000 keys"},
	} {
		if _, err := c.format(c.text); (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.20q: %.200v", c.text, err)
		}
	}
}
