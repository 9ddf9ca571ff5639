package recall_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/wring/wring/compress/recall"
)

func filesOf(event recall.Event, command string) string {
	event.Source, event.Tool, event.Root, event.Arguments = recall.Tool, "Bash", "/app", `{"command":`+strconv.Quote(command)+`}`
	return strings.Join(recall.Of([]recall.Event{event}).Summary().Files, " ")
}

func TestFilesThatCommandsChange(t *testing.T) {
	for command, want := range map[string]string{
		`sed -i 's/a > b/c/' a.go "b c.go"`:                                                            "a.go b c.go",
		`sed -i '' -e s/a/b/ -e s/c/d/ a.go; sed -n 1p b.go`:                                           "a.go",
		`perl -pi.bak -e 's/a/b/' /app/a.pl`:                                                           "a.pl",
		"cat > a.go <<'EOF'\nif a > b { mv(x) }\nEOF\ngo vet 2>errors":                                 "a.go",
		`cd web && echo x >> .env.example | tee -a ../notes.md`:                                        "web/.env.example notes.md",
		`git mv a.go b.go && cp x/c.go x/d.go lib && touch e.go`:                                       "b.go lib/c.go lib/d.go e.go",
		"cd web && apply_patch <<'EOF'\n*** Begin Patch\n*** Update File: a.ts\n*** End Patch\nEOF":    "web/a.ts",
		`go test >/dev/null 2>&1; make > build.log; ls > /tmp/list; echo > "$out"; sed -i s/a/b/ *.go`: "",
		`grep -i 'a > b' a.go; echo "mv a b"; cd /tmp && touch x`:                                      "",
	} {
		if got := filesOf(recall.Event{}, command); got != want {
			t.Errorf("%s: got %q, want %q", command, got, want)
		}
	}
	if got := filesOf(recall.Event{Failed: true, Dir: "/app/web"}, "echo > a.go; sed -i s/a/b/ missing.go"); got != "web/a.go" {
		t.Errorf("a failure gives %q", got)
	}
}

func FuzzCommand(f *testing.F) {
	for _, seed := range []string{"mv a", "cat <<A >b\nx\nA", "{ a; } > b; sudo sed -ie", "wring run --", "a=1 >b"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, command string) {
		if got := filesOf(recall.Event{}, command); strings.Contains(got, "\n") {
			t.Errorf("got %q", got)
		}
	})
}

func TestFilesBesideAndInsideALongSubstitution(t *testing.T) {
	command := "touch a.go " + strings.Repeat("$(x ", 200) + "$(touch b.go)" + strings.Repeat(" y", 25_000) + strings.Repeat(")", 200)
	if got := filesOf(recall.Event{}, command); got != "a.go b.go" {
		t.Error(got)
	}
}
