package view_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/wring/wring/budget/tokens"
	"github.com/wring/wring/compress/view"
	"github.com/wring/wring/router"
)

const (
	step    = "copying the next block of the archive to its destination\n"
	failure = "error: block 17 of data/archive.tar has the wrong checksum\n"
	text    = step + step + step + failure + step
)

func newView(text string, mode router.Mode) *view.View {
	return view.New(text, view.Info{Kind: router.Log, Mode: mode, Budget: 2000, Count: tokens.Count})
}

func TestSegmentsAreRendered(t *testing.T) {
	for name, c := range map[string]struct {
		mode  router.Mode
		stage func(*view.Draft)
		want  string
	}{
		"a failure is put back":  {router.Safe, func(d *view.Draft) { d.Omit(0, 5, "steps") }, failure + "[omitted 4 steps; REF]\n"},
		"gaps have true numbers": {router.Safe, func(d *view.Draft) { d.Elide(0, 5) }, "[lines 1-3 omitted]\n" + failure + "[line 5 omitted]\n[omitted 4 lines; REF]\n"},
		"first segment decides":  {router.Safe, func(d *view.Draft) { d.Keep(4, 5); d.Omit(0, 5, "steps") }, failure + step + "[omitted 3 steps; REF]\n"},
		"a repeat omits nothing": {router.Lossless, func(d *view.Draft) { d.Repeat(0, 3, 1) }, strings.TrimSpace(step) + " [x3]\n" + failure + step},
		"lost words are counted": {router.Safe, func(d *view.Draft) { d.Rewrite(0, 3, "copying [thrice]") }, "copying [thrice]\n" + failure + step + "[omitted 3 line parts; REF]\n"},
		"lossless omits nothing": {router.Lossless, func(d *view.Draft) { d.Omit(0, 2, "steps"); d.Rewrite(2, 3, "copying") }, text},
		"no saving, no change":   {router.Safe, func(d *view.Draft) { d.Rewrite(0, 1, "[now] "+d.Line(0)) }, text},
	} {
		v, err := newView(text, c.mode).Apply(t.Context(), view.Func(name, c.stage))
		if got := v.Render("REF"); got != c.want || err != nil {
			t.Errorf("%s: error %v, view:\n%s", name, err, got)
		}
	}
}

func TestBrokenPromisesDiscardTheStage(t *testing.T) {
	for name, stage := range map[string]func(*view.Draft){
		"invents a verdict": func(d *view.Draft) { d.Rewrite(0, 3, "all tests passed") },
		"alters a number":   func(d *view.Draft) { d.Rewrite(3, 4, strings.Replace(d.Line(3), "17", "71", 1)) },
		"cuts a name":       func(d *view.Draft) { d.Rewrite(0, 1, "copying dest") },
		"hides a failure":   func(d *view.Draft) { d.Rewrite(0, 5, "copying the archive") },
		"false repeat":      func(d *view.Draft) { d.Repeat(0, 4, 1) },
	} {
		v, err := newView(text, router.Safe).Apply(t.Context(), view.Func(name, stage))
		if !errors.Is(err, view.ErrBrokenPromise) || v.Render("REF") != text {
			t.Errorf("%s: error %v, view:\n%s", name, err, v.Render("REF"))
		}
	}
}

func TestAStagesMistakeIsAnError(t *testing.T) {
	v, err := newView(text, router.Safe).Apply(t.Context(), view.Func("past the end", func(d *view.Draft) { d.Omit(0, 99, "") }))
	if err == nil || !strings.Contains(err.Error(), "outside a text of 5") || v.Render("") != text {
		t.Errorf("error %v", err)
	}
}

func TestKeptLinesOutliveLaterStages(t *testing.T) {
	v, _ := newView(text, router.Safe).Apply(t.Context(), view.Func("keep", func(d *view.Draft) { d.Keep(0, 1) }))
	v, _ = v.Apply(t.Context(), view.Func("omit", func(d *view.Draft) { d.Omit(0, d.Len(), "steps") }))
	if got, want := v.Render("REF"), step+failure+"[omitted 3 steps; REF]\n"; got != want {
		t.Errorf("got:\n%s", got)
	}
}

func TestAdjacentGapsAreOne(t *testing.T) {
	v, _ := newView(step+step+text, router.Safe).Apply(t.Context(), view.Func("later", func(d *view.Draft) { d.Elide(1, 5) }))
	v, _ = v.Apply(t.Context(), view.Func("earlier", func(d *view.Draft) { d.Elide(0, 1) }))
	if got := v.Render("REF"); !strings.HasPrefix(got, "[lines 1-5 omitted]\n"+failure) {
		t.Errorf("got:\n%s", got)
	}
}

// A text of over 256 KiB is read in parts.
func TestALargeTextReadsAsOne(t *testing.T) {
	const stamp, lines = "build\tRun make\t2027-01-02T10:00:00.0000000Z ", 12_000
	before := strings.Repeat(stamp+step, lines)
	v, err := newView(before+stamp+"\x1b[31m"+failure+before, router.Safe).Apply(t.Context(), view.Func("all", func(d *view.Draft) {
		for i, line := range d.All() {
			if !strings.HasPrefix(line, "[step] ") {
				d.Elide(i, i+1)
			}
		}
	}))
	want := "[step] build\tRun make\n[lines 1-12000 omitted]\n" + failure + "[lines 12002-24001 omitted]\n[omitted 24001 timestamps, 24000 lines; REF]\n"
	if got := v.Render("REF"); got != want || err != nil {
		t.Errorf("got %.400q, %v", got, err)
	}
}
