package compress

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/wring/wring/budget/tokens"
	"github.com/wring/wring/cache"
	"github.com/wring/wring/compress/command"
	"github.com/wring/wring/internal/bounded"
	"github.com/wring/wring/internal/secret"
	"github.com/wring/wring/router"
)

// An Engine makes views and expands their refs. It is safe for concurrent use.
type Engine struct {
	config
	rules  *command.Set
	state  cache.State // the store, if it can hold windows and budgets
	closed atomic.Bool
	missed sync.Map // the Scopes whose stored window lacks an update
}

// New returns an Engine. Without options it keeps originals in memory.
func New(options ...Option) (*Engine, error) {
	e := &Engine{config: config{
		store:       cache.NewMemory(cache.Limits{}),
		mode:        router.Auto,
		budget:      DefaultBudget,
		count:       tokens.Count,
		recovery:    func(ref cache.Ref) string { return ExpandToolName + " " + string(ref) },
		findSecrets: secret.Find,
		freshTurns:  DefaultFreshTurns,
		freshTokens: DefaultFreshTokens,
	}}
	for _, option := range options {
		option(&e.config)
	}
	if err := cmp.Or(e.check(), e.checkDisabled()); err != nil {
		return nil, err
	}
	e.state, _ = e.store.(cache.State)
	var err error
	if e.rules, err = command.NewSet(e.ownRules...); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrInvalid, err)
	}
	return e, nil
}

// Close makes later calls fail with ErrClosed, or pass their text through.
func (e *Engine) Close() error {
	e.closed.Store(true)
	return nil
}

// Compress returns the view of in.Text. If the view omits anything, the original has been stored.
func (e *Engine) Compress(ctx context.Context, in Input) (Result, error) {
	if e.closed.Load() {
		return Result{}, ErrClosed
	}
	if err := in.check(); err != nil {
		return Result{}, err
	}
	if len(in.Text) > MaxBytes || len(in.Text) > MaxLines && strings.Count(in.Text, "\n") > MaxLines {
		return Result{}, errTooLarge()
	}
	return newCall(e, in).run(ctx)
}

func errTooLarge() error {
	return fmt.Errorf("%w of %d MiB and %d lines", ErrTooLarge, MaxBytes>>20, MaxLines)
}

// CompressOrPassthrough is Compress that never fails or panics: if anything
// goes wrong, the Result holds in.Text as it is, and the cause in Err.
func (e *Engine) CompressOrPassthrough(ctx context.Context, in Input) (res Result) {
	var err error
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
		if err != nil {
			res = Result{Text: e.redacted(in.Text), Passthrough: Failed, Err: err}
			res.TokensBefore, res.Estimated = estimate(in.Text, tokens.Count)
			res.TokensAfter = res.TokensBefore
			e.noteUnseen(ctx, in)
		}
	}()
	res, err = e.Compress(ctx, in)
	return res
}

// redacted returns text with its secrets masked, if that was asked for.
func (e *Engine) redacted(text string) (masked string) {
	if e == nil || !e.redact {
		return text
	}
	defer func() {
		if recover() != nil { // the caller's detector failed
			masked = secret.Hide(text)
		}
	}()
	return secret.Mask(text, e.findSecrets(text))
}

// Copy is CompressOrPassthrough from r, in place of in.Text, to w. Input over
// MaxBytes streams through unchanged in bounded memory, and the Result then has
// no Text or counts. If reading fails, what was read is written unchanged. The
// error is r's or w's, or ErrTooLarge if streaming would skip a redaction.
func (e *Engine) Copy(ctx context.Context, w io.Writer, r io.Reader, in Input) (Result, error) {
	text, readErr := bounded.ReadString(r, MaxBytes)
	in.Text = text
	res := Result{Text: in.Text, Passthrough: Failed, Err: readErr}
	switch {
	case len(text) > MaxBytes && e.redact:
		return Result{}, errTooLarge()
	case len(text) > MaxBytes:
		_, err := io.Copy(w, io.MultiReader(strings.NewReader(in.Text), r))
		return Result{Passthrough: Failed, Err: errTooLarge()}, err
	case readErr == nil:
		res = e.CompressOrPassthrough(ctx, in)
	default:
		res.Text = e.redacted(in.Text)
	}
	if _, err := io.WriteString(w, res.Text); err != nil {
		return res, err
	}
	return res, readErr
}
