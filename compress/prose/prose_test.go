package prose_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/wring/wring/budget/tokens"
	"github.com/wring/wring/compress/prose"
	"github.com/wring/wring/compress/view"
	"github.com/wring/wring/internal/seeded"
	"github.com/wring/wring/router"
)

func info(mode router.Mode, budget int) view.Info {
	return view.Info{Kind: router.Prose, Mode: mode, Budget: budget, Count: tokens.Count}
}

func cut(t testing.TB, text string, info view.Info) string {
	t.Helper()
	v, err := view.New(text, info).Apply(t.Context(), prose.New())
	if err != nil {
		t.Fatal(err)
	}
	return v.Render("ref")
}

// filler returns n unremarkable sentences, one a line.
func filler(n int, seed uint64) string {
	words := strings.Fields("the server client cache reads writes keeps request answer quickly later every stored file page user queue worker sends holds")
	random := rand.New(rand.NewPCG(seed, 0))
	var b strings.Builder
	for range n {
		b.WriteString("Our")
		for range 9 {
			b.WriteString(" " + words[random.IntN(len(words))])
		}
		b.WriteString(".\n")
	}
	return b.String()
}

func manual(sections, sentences int) string {
	var b strings.Builder
	for i := range sections {
		fmt.Fprintf(&b, "%s Part %d\n\n%s\n```sh\nrun --part %d\n```\n\n", "###"[:2+min(1, i%10)], i, filler(sentences, uint64(i)), i)
	}
	return b.String()
}

func wantAll(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("no %q in:\n%s", part, got)
		}
	}
}

func TestActsOnlyOnProsePastTheBudget(t *testing.T) {
	text, source := manual(3, 20), info(router.Auto, 200)
	source.Kind = router.Source
	for _, info := range []view.Info{source, info(router.Lossless, 200), info(router.Aggressive, 5000)} {
		if got := cut(t, text, info); got != text {
			t.Errorf("%s in %s mode became:\n%s", info.Kind, info.Mode, got)
		}
	}
}

func TestKeepsHeadingsAndCode(t *testing.T) {
	got := cut(t, manual(8, 60), info(router.Auto, 600))
	for i := range 8 {
		wantAll(t, got, fmt.Sprintf("# Part %d\n", i), fmt.Sprintf("```sh\nrun --part %d\n```", i))
	}
	wantAll(t, got, "Our ", "[lines ", "[omitted ")
	if crlf := cut(t, "\ufeff"+strings.ReplaceAll(manual(8, 60), "\n", "\r\n"), info(router.Auto, 600)); crlf != got {
		t.Errorf("with a BOM and CRLF:\n%s", crlf)
	}
}

func TestSaysWhenHeadingsAndCodeDoNotFit(t *testing.T) {
	got := cut(t, manual(200, 2), info(router.Auto, 800))
	wantAll(t, got, " of 200 headings and ", " of 200 code blocks", "\n## Part 190\n", "run --part 0\n```", "Our ")
}

func TestPrefersLinksNumbersAndNegations(t *testing.T) {
	special := []string{"Our worker never reads the stored page later.", "Our client holds 25 of every stored request.", "Our user reads the [queue](/q) page every answer."}
	text := filler(15, 1) + strings.Join(special, "\n") + "\n" + filler(40, 2)
	wantAll(t, cut(t, text, info(router.Auto, 250)), special...)
}

func TestOtherScripts(t *testing.T) {
	for _, pair := range [][2]string{
		{"服务器每天把数据写入磁盘上的缓存。", "服务器不会删除缓存里的旧数据。"},
		{"Сервер каждый день пишет данные в кэш. ", "Сервер не удаляет старые данные из кэша."},
	} {
		got := cut(t, strings.Repeat(pair[0], 50)+pair[1]+" "+strings.Repeat(pair[0], 50), info(router.Auto, 150))
		wantAll(t, got, pair[1], "[...]", "sentences; ref]")
	}
	if got := cut(t, strings.Repeat("ภาษาไทยไม่มีจุด", 2000), info(router.Auto, 1000)); !utf8.ValidString(got) || tokens.Count(got) > 1000 {
		t.Errorf("text without marks became %q", got)
	}
}

func TestRowsAndItemsKeepWhatTheyStandUnder(t *testing.T) {
	row := "| purge | our worker never keeps the stored file past 30 days |"
	text := filler(30, 1) + "\n| Option | Effect |\n|---|---|\n| a | b |\n" + row + "\n\n- `retry`\n  - Our client does not send the request 2 times.\n"
	wantAll(t, cut(t, text, info(router.Auto, 250)), "| Option | Effect |\n|---|---|\n", row, "- `retry`\n  - Our client")
}

func TestMinifiedPage(t *testing.T) {
	page := `<!DOCTYPE html><html><script>` + strings.Repeat("track(1);", 500) + `</script><h1>Caf&eacute; <b>A</b>PI</h1><p>日本<em>語</em> <img alt="na&iuml;ve"> is at <a href="/docs?v=2">docs</a>.<pre>a &lt; b</pre>`
	want := "# Café API\n\n日本語 naïve is at [docs](/docs?v=2).\n\n```\na < b\n```\n[omitted 16 HTML tags; ref]\n"
	if got := cut(t, page, info(router.Auto, 200)); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if kind := router.Classify(page, router.Hint{}).Kind; kind != router.Prose {
		t.Errorf("the page is routed as %s", kind)
	}
}

func TestResponseHeadersStayBeforeTheirPage(t *testing.T) {
	const headers = "> GET / HTTP/1.1\n< HTTP/1.1 301 Moved\n< Location: /new\n<\n"
	got := cut(t, headers+"<!DOCTYPE html><html><h1>Moved</h1><p>"+filler(300, 1)+"</p></html>", info(router.Auto, 500))
	if !strings.HasPrefix(got, headers+"# Moved") || tokens.Count(got) > 500 {
		t.Errorf("got %s", got)
	}
}

func TestLinkTargetsAreReadAsBrowsersDo(t *testing.T) {
	page := `<html><p><A title='a > b' data-href=x HREF = "/q?a=1&copy=2&amp;b=3">One</A> <a download href=/two>Tw&ouml;</a></p><style>` + strings.Repeat("p{} ", 99)
	if got, want := prose.Shorten(page, 50, tokens.Count), "[One](/q?a=1&copy=2&b=3) [Twö](/two)"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestVeryLongTextIsReadToItsEnd(t *testing.T) {
	got := cut(t, filler(20_000, 1)+strings.ReplaceAll(filler(100, 2), "Our", "Never after 30 days"), info(router.Auto, 2000))
	wantAll(t, got, "Never after 30 days")
}

func TestFailuresSurvive(t *testing.T) {
	const failure = "error: cannot open the file orders.db"
	failed := info(router.Aggressive, 200)
	failed.Failed = true
	for _, start := range []string{"", "<html>\n"} {
		got := cut(t, start+filler(80, 1)+failure+"\n"+filler(80, 2), failed)
		if wantAll(t, got, failure); tokens.Count(got) > failed.Budget {
			t.Errorf("past the budget:\n%s", got)
		}
	}
}

func TestAggressiveModeSaysWhatItPruned(t *testing.T) {
	got := cut(t, "# T\n\nIt reads the file.\n\n<!-- draft -->\n\n```go\nf() // opens the file\n```\n\n"+filler(25, 1), info(router.Aggressive, 200))
	wantAll(t, got, "```go\nf()\n```", "2 comments", " words")
}

func TestKeptTextIsExactOrderedAndUnderItsHeading(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		var b strings.Builder
		section, id := 0, 0
		for _, form := range rapid.SliceOfN(rapid.SampledFrom([]string{
			"\n\n## H%d\n\n", "\n\n### H%d\n", "Word %s is here. ", "Not %s, again\nand again.\n", "\n\n- Item %s one. ", "\n\n```\ncode %s\n```\n", "\n\n| row %s | 2 |\n",
		}), 30, 300).Draw(t, "forms") {
			if id++; strings.Contains(form, "H%d") {
				section = id
				fmt.Fprintf(&b, form, id)
			} else {
				fmt.Fprintf(&b, form, fmt.Sprintf("in%dx%d", section, id))
			}
		}
		text, limit := b.String(), rapid.IntRange(0, 600).Draw(t, "limit")
		got := prose.Shorten(text, limit, tokens.Count)
		if tokens.Count(got) > limit || strings.Count(got, "```")%2 != 0 {
			t.Fatalf("too long, or a fence is open:\n%s", got)
		}
		if strings.HasPrefix(got, "[shown: ") {
			_, got, _ = strings.Cut(got, "\n")
		}
		rest, under := strings.Join(strings.Fields(text), " "), "0"
		for part := range strings.SplitSeq(got, "[...]") {
			var found bool
			if _, rest, found = strings.Cut(rest, strings.Join(strings.Fields(part), " ")); !found {
				t.Fatalf("%q is not the source's next text", part)
			}
			for word := range strings.FieldsSeq(part) {
				if word[0] == 'H' {
					under = word[1:]
				} else if strings.HasPrefix(word, "in") && !strings.HasPrefix(word, "in"+under+"x") {
					t.Fatalf("%s stands under H%s:\n%s", word, under, got)
				}
			}
		}
	})
}

func FuzzStage(f *testing.F) {
	f.Add("# A\n\nThe one. Not 2!\n\n- a\n  - b\n\n```go\nf() // a b\n```\n<!-- c -->\n|a|\n|-|\nT\n===\n\n    x := 1\n", uint8(60), true)
	f.Add("<html><h1>a&eacute;</h1><ul><li><a href=b>c</a></ul><pre>d</pre><table><tr><td>1</table>", uint8(30), false)
	f.Add("Our Big Red Dog 日本語。\xff ", uint8(200), true)
	f.Fuzz(func(t *testing.T, text string, budget uint8, aggressive bool) {
		text = strings.Repeat(text, 40)
		in := info(router.Safe, 40+int(budget))
		if aggressive {
			in.Mode = router.Aggressive
		}
		before := view.New(text, in)
		after, err := before.Apply(t.Context(), prose.New())
		// In malformed HTML the verifier may read a word differently, and then the engine falls back.
		if err != nil && (!errors.Is(err, view.ErrBrokenPromise) || !strings.Contains(strings.ToLower(text), "<h")) {
			t.Fatal(err)
		}
		if after != before && tokens.Count(after.Render("ref")) > in.Budget {
			t.Fatalf("past a budget of %d:\n%s", in.Budget, after.Render("ref"))
		}
	})
}

func BenchmarkStage(b *testing.B) {
	for _, megabytes := range []int{1, 10} {
		size := megabytes << 20
		for name, text := range map[string]string{
			"markdown": manual(size/1300, 20),
			"one line": strings.ReplaceAll(filler(size/63, 1), "\n", " "),
			"html":     "<html><p>" + strings.ReplaceAll(filler(size/70, 1), "\n", "</p><p>"),
			"no marks": strings.Repeat("語", size/3),
			"nested":   "<html>" + strings.Repeat("<ul><code>", size/10),
		} {
			b.Run(fmt.Sprintf("%s/%dMB", name, megabytes), func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					cut(b, text, info(router.Auto, 2000))
				}
			})
		}
	}
}

func TestHugeHeadingIsNotCountedForEachSentence(t *testing.T) {
	text, counted := "# "+strings.Repeat("-", 100_000)+" a\n\n"+filler(300, 1), 0
	prose.Shorten(text, 500, func(s string) int { counted += len(s); return len(s) / 4 })
	if counted > 5*len(text) {
		t.Errorf("counted %d times the text", counted/len(text))
	}
}
