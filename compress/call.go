package compress

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/wring/wring/cache"
	"github.com/wring/wring/compress/command"
	"github.com/wring/wring/internal/parallel"
	"github.com/wring/wring/internal/secret"
	"github.com/wring/wring/router"
)

const (
	shortTokens = 100
	// An omission has to save this much, since its ref may tempt the model to spend a turn on it.
	minOmissionSaving = 5
	// Under this size the last line weighs so much that a lossless view may be the smaller one.
	smallTokens = 1000
	// From this size on, work is worth handing to another core.
	concurrentBytes = 32 << 10
	// The view of an input of this many times the budget is all but sure to omit something, unless it is a diff.
	surelyOver = 4
	// sampleRef costs as many tokens as a real one.
	sampleRef cache.Ref = "r100200300400500600"
)

// A call is the work on one input.
type call struct {
	*Engine
	in    Input
	match command.Match
	res   Result

	pressure  pressure
	leftAlone bool // no pointer may replace any of the text
}

func newCall(e *Engine, in Input) *call {
	in.Text, in.Budget = e.redacted(in.Text), cmp.Or(in.Budget, e.budget)
	return &call{Engine: e, in: in}
}

func (c *call) run(ctx context.Context) (Result, error) {
	res := &c.res
	res.Text = c.in.Text
	if c.hasWindow() {
		c.feelPressure(ctx)
	}
	c.measure()
	if res.Passthrough = c.reasonToPass(); res.Passthrough == "" {
		if err := c.shorten(ctx); err != nil {
			return Result{}, err
		}
	}
	c.leftAlone = slices.Contains([]Reason{Recovered, Bypassed, Short, Binary}, res.Passthrough)
	if err := c.page(ctx); err != nil {
		return Result{}, err
	}
	if c.hasWindow() {
		if retry := c.pointToSeen(ctx); !retry {
			c.charge(ctx)
		}
	}
	res.OverBudget = res.TokensAfter > c.in.Budget
	return *res, nil
}

// measure counts the input, and finds its rules and its route. A large one is counted meanwhile.
func (c *call) measure() {
	res := &c.res
	count := func() int {
		res.TokensBefore, res.Estimated = estimate(c.in.Text, c.count)
		return res.TokensBefore
	}
	large := len(c.in.Text) >= concurrentBytes
	if large {
		count = parallel.Start(count)
	}
	if large || count() >= shortTokens {
		c.match = c.rules.Match(c.in.Command, c.in.Text)
	}
	res.Route = c.route()
	if large {
		count()
	}
	res.TokensAfter = res.TokensBefore
}

func (c *call) route() router.Route {
	route := router.Classify(c.in.Text, router.Hint{Command: c.in.Command, Path: c.in.Path, Failed: c.in.ExitCode != 0, Kind: c.in.Kind, Likely: c.match.Kind})
	switch mode := c.askedMode(); {
	case c.store == nil:
		route.Mode = router.Lossless
	case mode != router.Auto && route.Mode != router.Lossless:
		route.Mode = mode
	case c.pressure == critical && route.Mode == router.Auto:
		route.Mode = router.Aggressive
	}
	return route
}

func (c *call) askedMode() router.Mode { return cmp.Or(c.in.Mode, c.mode) }

func (c *call) reasonToPass() Reason {
	route := c.res.Route
	switch {
	case c.in.isRecovered():
		return Recovered
	case command.Runs(c.in.Command, c.bypass...):
		return Bypassed
	case c.res.TokensBefore < shortTokens:
		return Short
	case route.Kind == router.Binary:
		return Binary
	case route.Kind == router.Source, route.File && c.res.TokensBefore <= c.in.Budget:
		return Exact
	}
	return ""
}

// shorten makes the candidate views and takes the smallest, if it is smaller than the input.
func (c *call) shorten(ctx context.Context) error {
	put := func() (cache.Ref, error) { return c.put(ctx, c.in.Text) }
	if route := c.res.Route; route.Mode != router.Lossless && route.Kind != router.Diff && len(c.in.Text) >= concurrentBytes && c.res.TokensBefore/surelyOver > c.in.Budget {
		put = c.putMeanwhile(ctx)
		defer put() //nolint:errcheck // only waits, so that no write outlives the call
	}
	best, err := c.candidate(ctx, c.res.Route.Mode)
	if err != nil {
		return err
	}
	c.res.Discarded = best.discarded
	if best.omits() && c.res.TokensBefore < smallTokens {
		lossless, err := c.candidate(ctx, router.Lossless)
		if err != nil {
			return err
		}
		if min(lossless.tokens, c.res.TokensBefore)-best.tokens < minOmissionSaving {
			best = lossless
		}
	}
	c.res.Failures, c.res.Passthrough = best.view.Failures(), NoSaving
	if !c.saves(best.tokens) {
		return nil
	}
	var ref cache.Ref
	if best.omits() {
		if ref, err = put(); err != nil {
			return err
		}
		best.render(c, ref)
		if !c.saves(best.tokens) { // the caller's counter or wording may price refs differently
			return nil
		}
	}
	c.res.Text, c.res.TokensAfter, c.res.Ref, c.res.Passthrough = best.text, best.tokens, ref, ""
	c.res.Stages, c.res.Omitted = best.stages, best.view.Omissions()
	return nil
}

// saves enforces "never worse". An estimate is trusted only for a view that is smaller than the text it was made from.
func (c *call) saves(viewTokens int) bool {
	if c.res.Estimated && viewTokens > c.res.TokensBefore/(len(c.in.Text)/sampledBytes)/2 {
		c.res.TokensBefore, c.res.Estimated = c.count(c.in.Text), false
		c.res.TokensAfter = c.res.TokensBefore
	}
	return viewTokens < c.res.TokensBefore
}

// put stores text without its secrets.
func (c *call) put(ctx context.Context, text string) (cache.Ref, error) {
	masked, secrets := secret.MaskAndCount(text, c.findSecrets(text))
	ref, err := c.store.Put(ctx, cache.Original{Text: masked, Secrets: secrets})
	if err != nil {
		return "", fmt.Errorf("%w: %w", ErrStore, err)
	}
	return ref, nil
}

// putMeanwhile starts to store the input, and returns a function that waits for its ref.
func (c *call) putMeanwhile(ctx context.Context) func() (cache.Ref, error) {
	var ref cache.Ref
	wait := parallel.Start(func() (err error) {
		ref, err = c.put(ctx, c.in.Text)
		return err
	})
	return func() (cache.Ref, error) {
		err := wait()
		return ref, err
	}
}
