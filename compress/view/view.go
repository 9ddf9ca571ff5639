package view

import (
	"context"
	"errors"
	"fmt"
	"strings"
)

// ErrBrokenPromise matches the error for a stage whose segments fail verification.
var ErrBrokenPromise = errors.New("broke a promise")

// A View is a text on its way to being shown. Applying a stage gives a new
// View and leaves the old one as it was. It is for one goroutine at a time.
type View struct {
	info        Info
	lines       []line
	whole       string // the lines joined, while they are the text as it came
	facts       []fact
	failures    int // how many distinct failures the facts report
	omissions   []Omission
	newline     bool // the text ended with one
	cleaned     bool
	bytes       int
	tokens      int // of the lines, once counted
	startTokens int // of the first few
}

type line struct {
	text        string
	first, last int32 // the original lines that it stands for, from 1; 0 if a rewrite moved text
	claim       int32 // 0, kept, or 1 + an index into facts
	gap         int32 // if it is a marker, how many lines it stands for
}

const kept = -1

func (v *View) add(l line) {
	v.lines = append(v.lines, l)
	v.bytes += len(l.text) + 1
}

// Cleaned reports whether New removed anything from the text.
func (v *View) Cleaned() bool { return v.cleaned }

// Apply runs stage and verifies its segments. It returns v itself if they
// change nothing or save no tokens, and with an error if the stage fails,
// panics or breaks a promise.
func (v *View) Apply(ctx context.Context, stage Stage) (*View, error) {
	return v.apply(ctx, stage, false)
}

// ApplyUntrusted is Apply for a stage that might change what signs and
// punctuation mean. Any rewrite of more than white space counts as an omission.
func (v *View) ApplyUntrusted(ctx context.Context, stage Stage) (*View, error) {
	return v.apply(ctx, stage, true)
}

func (v *View) apply(ctx context.Context, stage Stage, untrusted bool) (next *View, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			next, err = v, fmt.Errorf("panicked: %v", cause)
		}
	}()
	d := &Draft{Info: v.info, view: v}
	if err := stage.Apply(ctx, d); err != nil || len(d.segments) == 0 {
		return v, err
	}
	if next, err = commit(d, untrusted); err != nil {
		return v, fmt.Errorf("%w: %w", ErrBrokenPromise, err)
	}
	if next.costsMore(v) {
		return v, nil
	}
	return next, nil
}

const (
	// Counting tokens after every stage pays only on a text near the size of a view.
	countableBytes = 24 << 10
	// A longer text is often plainly past the budget by this much of its start, and plainly cheaper if halved.
	sampleBytes = 12 << 10
)

func (v *View) costsMore(old *View) bool {
	if old.bytes > countableBytes || old.bytes > sampleBytes && v.bytes < old.bytes/2 {
		return v.bytes > old.bytes
	}
	return v.count()+v.info.Count(v.summary()) > old.count()+v.info.Count(old.summary())
}

func (v *View) count() int {
	if v.tokens == 0 {
		v.tokens = v.info.Count(v.text(0, len(v.lines)))
	}
	return v.tokens
}

// Over reports whether the view is past its budget.
func (v *View) Over() bool {
	room := v.info.Budget
	if len(v.omissions) > 0 {
		room -= footerTokens
	}
	const mostBytesPerToken = 32
	return v.bytes > room && (v.bytes/mostBytesPerToken > room || v.startsOver(room) || v.count() > room)
}

// startsOver reports whether the first lines of a long view take more than room tokens by themselves.
func (v *View) startsOver(room int) bool {
	const slack = 8 // a text may have a few tokens less than its start
	if v.tokens > 0 || v.bytes <= countableBytes {
		return false
	}
	if v.startTokens == 0 {
		to := 0
		for size := 0; size < sampleBytes; to++ {
			size += len(v.lines[to].text) + 1
		}
		v.startTokens = v.info.Count(v.text(0, to))
	}
	return v.startTokens > room+slack
}

// Size returns the length of the view's lines in bytes.
func (v *View) Size() int { return v.bytes }

func (v *View) text(from, to int) string {
	if v.whole != "" && to-from == len(v.lines) {
		return v.whole
	}
	return join(v.lines[from:to])
}

func join(lines []line) string {
	if len(lines) == 1 {
		return lines[0].text
	}
	size := len(lines)
	for _, l := range lines {
		size += len(l.text)
	}
	var b strings.Builder
	b.Grow(size)
	for i, l := range lines {
		if i > 0 {
			b.WriteByte('\n')
		}
		b.WriteString(l.text)
	}
	return b.String()
}
