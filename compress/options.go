package compress

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/wring/wring/cache"
	"github.com/wring/wring/compress/command"
	"github.com/wring/wring/compress/records"
	"github.com/wring/wring/compress/view"
	"github.com/wring/wring/internal/jsonspan"
	"github.com/wring/wring/router"
)

// DefaultBudget is the size in tokens past which sampling and truncation start.
const DefaultBudget = 2000

// By default a pointer names only text that fewer than this many calls, and tokens, have followed.
const (
	DefaultFreshTurns  = 20
	DefaultFreshTokens = 60_000
)

// MinCap is the smallest cap that has room for text beside its marker.
const MinCap = 512

const maxCallID = 4 << 10

// An Option configures an Engine.
type Option func(*config)

type config struct {
	store       cache.Store
	mode        router.Mode
	budget      int
	capBytes    int
	count       func(string) int
	stages      []view.Stage
	recovery    func(cache.Ref) string
	findSecrets func(string) [][2]int
	redact      bool
	freshTurns  int
	freshTokens int
	agentLimit  int
	ownRules    []command.Rule
	bypass      []string
	disabled    []string
	fields      records.Options
}

// WithStore keeps originals in store, which stays the caller's to close. The
// default is memory. With nil, as when the model has no way to expand a ref,
// nothing is ever omitted. A store that is also a [cache.State] holds the windows and budgets.
func WithStore(store cache.Store) Option { return func(c *config) { c.store = store } }

// WithMode sets the mode. The default is router.Auto.
func WithMode(mode router.Mode) Option { return func(c *config) { c.mode = mode } }

// WithBudget sets the size in tokens past which sampling and truncation start.
// The promises come first, so a view may be over it.
func WithBudget(tokens int) Option { return func(c *config) { c.budget = tokens } }

// WithCap sets a hard limit in bytes, for a host that would cut larger results.
// A view over it is stored too, and its first page is shown. It needs a store.
func WithCap(bytes int) Option { return func(c *config) { c.capBytes = bytes } }

// WithCounter counts tokens with count, which must be safe for concurrent use. The default is o200k_base.
func WithCounter(count func(text string) int) Option { return func(c *config) { c.count = count } }

// WithStages adds stages, which run in order before the built-in ones.
func WithStages(stages ...view.Stage) Option {
	return func(c *config) { c.stages = append(c.stages, stages...) }
}

// WithoutStages turns off built-in stages, by the names that Result.Stages gives them.
func WithoutStages(names ...string) Option {
	return func(c *config) { c.disabled = append(c.disabled, names...) }
}

// WithRules adds rules for commands. One with the name of a built-in rule replaces it.
func WithRules(rules ...command.Rule) Option {
	return func(c *config) { c.ownRules = append(c.ownRules, rules...) }
}

// WithBypass leaves alone the output of commands, each a program name with any subcommands: "git diff".
func WithBypass(commands ...string) Option {
	return func(c *config) { c.bypass = append(c.bypass, commands...) }
}

// WithFields names, by gjson path, the fields of JSON that views keep and those that they strip.
func WithFields(fields records.Options) Option { return func(c *config) { c.fields = fields } }

// WithRecovery words the end of a view's last line. The default names the tool of [Engine.ExpandTool].
func WithRecovery(wording func(cache.Ref) string) Option {
	return func(c *config) { c.recovery = wording }
}

// WithSecretDetector replaces the built-in detector. find returns the byte ranges that must not be stored.
func WithSecretDetector(find func(text string) [][2]int) Option {
	return func(c *config) { c.findSecrets = find }
}

// WithRedaction masks recognised secrets in views too, not only in stored originals.
func WithRedaction() Option { return func(c *config) { c.redact = true } }

// WithFreshness sets after how many calls in a window, or tokens of views, text is sent again
// rather than pointed at. With 0 turns there are no pointers; with 0 tokens only turns count.
func WithFreshness(turns, tokens int) Option {
	return func(c *config) { c.freshTurns, c.freshTokens = turns, tokens }
}

// WithAgentLimit sets the tokens allowed to each agent that has no allocation in [Engine.Budget]. The default is no limit.
func WithAgentLimit(tokens int) Option { return func(c *config) { c.agentLimit = tokens } }

func (c *config) check() error {
	switch {
	case c.count == nil || c.recovery == nil || c.findSecrets == nil || slices.Contains(c.stages, nil):
		return fmt.Errorf("%w: an option was given nil", ErrInvalid)
	case c.budget < 1:
		return fmt.Errorf("%w: budget %d is not positive", ErrInvalid, c.budget)
	case c.freshTurns < 0 || c.freshTokens < 0 || c.agentLimit < 0:
		return fmt.Errorf("%w: freshness or agent limit is negative", ErrInvalid)
	case c.capBytes != 0 && c.capBytes < MinCap:
		return fmt.Errorf("%w: cap %d is under %d bytes", ErrInvalid, c.capBytes, MinCap)
	}
	for _, path := range slices.Concat(c.fields.Keep, c.fields.Strip) {
		// Only a query reaches gjson.
		if err := jsonspan.CheckPath(path); err != nil && strings.Contains(path, "#(") {
			return fmt.Errorf("%w: field %.80q: %w", ErrInvalid, path, err)
		}
	}
	return Input{Mode: cmp.Or(c.mode, "none")}.check()
}

func (in Input) check() error {
	switch {
	case in.Mode != "" && !slices.Contains(router.Modes(), in.Mode):
		return fmt.Errorf("%w: mode %q is not one of %v", ErrInvalid, in.Mode, router.Modes())
	case in.Kind != "" && !slices.Contains(router.Kinds(), in.Kind):
		return fmt.Errorf("%w: kind %q is not one of %v", ErrInvalid, in.Kind, router.Kinds())
	case len(in.CallID) > maxCallID:
		return fmt.Errorf("%w: call id is over %d bytes", ErrInvalid, maxCallID)
	case in.Budget < 0:
		return fmt.Errorf("%w: budget %d is negative", ErrInvalid, in.Budget)
	}
	return nil
}
