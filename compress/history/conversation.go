package history

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/wring/wring/cache"
	"github.com/wring/wring/cache/window"
	"github.com/wring/wring/compress"
	"github.com/wring/wring/internal/secret"
	"github.com/wring/wring/internal/transcript"
	"github.com/wring/wring/router"
)

// maxTurns bounds the work on a conversation that is met late, since each new turn weighs all results before it.
const maxTurns = 50_000

// A conversation is the work on one request. Its turns are taken in order, and what is decided on
// each depends on no later one, so a longer request passes through the states of all shorter ones.
type conversation struct {
	config Config
	state  cache.State
	Options
	body    string
	request *transcript.Request
	engine  *compress.Engine
	report  Report

	turns    []turn
	results  []result
	settings uint64 // a hash of the options that shape a record
	binds    bool   // nothing may change before signed reasoning
	overhead int    // tokens outside the turns, counted only under a limit
	progress
}

// progress is what the turns taken so far add up to.
type progress struct {
	lastUse, lastWork map[uint64]int // by file, the turn
	latest            map[uint64]int // by subject, the result
	lastBatch         int            // the turn
	cut               cut
	window            *window.Window // nil until needed
}

func newProgress() progress {
	return progress{lastUse: map[uint64]int{}, lastWork: map[uint64]int{}, latest: map[uint64]int{}}
}

// A turn is what one request adds to the one before: the model's reply, and what answers it.
type turn struct {
	messages []transcript.Message
	from, to int    // its results
	hash     string // of its content
	signed   bool
	// floor is the first result that may change once this turn is in; start is the first that the model still reads.
	floor, start int
	sealed       bool // this turn or an earlier one forbids changes before it
	record
}

// A result is one text part of a tool's result.
type result struct {
	text         transcript.Text
	call         transcript.Call // zero if the request lacks it
	failed, part bool
	turn         int
	facts
	rendering
}

func (c *Compactor) read(body string, options Options) (*conversation, error) {
	request, err := transcript.Parse(body)
	if err != nil {
		return nil, err
	}
	options.Recovery = options.Recovery.resolve(request)
	if options.Prices == (Prices{}) {
		options.Prices = c.config.pricesOf(request.Model)
	}
	conv := &conversation{
		config: c.config, state: c.state, Options: options, body: body, request: request,
		report:   Report{Format: string(request.Format), Model: strings.Clone(request.Model), Recovery: options.Recovery},
		binds:    options.Reasoning != Unbound && bindsReasoning(request.Model),
		progress: newProgress(),
	}
	if options.Mode == router.Lossless {
		conv.Recovery = NoRecovery
	}
	conv.settings = xxh3.HashString(fmt.Sprint(options.Mode, "/", conv.Recovery, options.Prices, options.Limit, request.Managed, conv.binds))
	if conv.engine, err = c.engines[conv.Recovery](); err != nil {
		return nil, err
	}
	// Hosts put the time in the system prompt, so it is no part of what names a conversation.
	messages := request.Messages
	for len(messages) > 0 && messages[0].Role == transcript.System {
		conv.overhead += c.config.Count(messages[0].Text.String()) + messageTokens
		messages = messages[1:]
	}
	if options.Limit > 0 {
		conv.overhead += c.config.Count(request.System.String()) + c.config.Count(request.Tools.String())
	}
	if conv.split(messages); max(len(conv.turns), len(conv.results)) > maxTurns {
		return nil, fmt.Errorf("%w: it has over %d turns or results", ErrBody, maxTurns)
	}
	return conv, nil
}

// split starts a turn wherever the model starts to speak.
func (c *conversation) split(messages []transcript.Message) {
	usual := len(messages)/2 + 1
	c.turns, c.results = make([]turn, 0, usual), make([]result, 0, usual)
	calls, hasher := make(openCalls, usual), xxh3.New()
	add := func(texts ...string) {
		for _, s := range texts {
			_, _ = hasher.WriteString(s) // it never fails
			_, _ = hasher.WriteString("\x00")
		}
	}
	var t turn
	first := 0
	for i, m := range messages {
		// Clients may strip old reasoning, so it is no part of what names a turn.
		if !m.Signed || m.Summary || len(m.Text)+len(m.Calls)+len(m.Results) > 0 {
			add(string(m.Role), strconv.Itoa(m.Media), strconv.FormatBool(m.Summary))
		}
		if t.signed = t.signed || m.Signed; m.Summary {
			t.start = len(c.results)
		}
		if m.Summary || m.Signed && c.binds {
			t.floor, t.sealed = len(c.results), true
		}
		for _, text := range m.Text {
			add(text.Raw)
		}
		for _, call := range m.Calls {
			calls.add(call, len(c.turns))
			add(call.ID, call.Name, call.Arguments.Raw)
		}
		for _, r := range m.Results {
			call := calls.answer(r.CallID)
			for _, text := range r.Text {
				c.results = append(c.results, result{text: text, call: call, failed: r.Failed, part: len(r.Text) > 1, turn: len(c.turns)})
				add(r.CallID, strconv.FormatBool(r.Failed), text.Raw)
			}
		}
		if i+1 == len(messages) || m.Role != transcript.Assistant && messages[i+1].Role == transcript.Assistant {
			sum := hasher.Sum128().Bytes()
			t.messages, t.to, t.hash = messages[first:i+1], len(c.results), string(sum[:])
			c.turns = append(c.turns, t)
			t, first = turn{from: t.to, floor: t.floor, start: t.start, sealed: t.sealed}, i+1
			hasher.Reset()
		}
	}
}

// openCalls pairs results with calls. Some servers give every call one id, so those of a turn are answered in order.
type openCalls map[string]struct {
	turn  int
	calls []transcript.Call
}

func (o openCalls) add(call transcript.Call, turn int) {
	open := o[call.ID]
	if open.turn != turn {
		open.turn, open.calls = turn, nil
	}
	open.calls = append(open.calls, call)
	o[call.ID] = open
}

func (o openCalls) answer(id string) (call transcript.Call) {
	open := o[id]
	if len(open.calls) > 0 {
		call = open.calls[0]
	}
	if len(open.calls) > 1 {
		open.calls = open.calls[1:]
		o[id] = open
	}
	return call
}

// apply takes in the record of turn n.
func (c *conversation) apply(n int) {
	t := &c.turns[n]
	for _, file := range t.used {
		c.lastUse[file] = n
	}
	for _, file := range t.worked {
		c.lastWork[file] = n
	}
	for i, f := range t.facts {
		c.results[t.from+i].facts, c.latest[f.subject] = f, t.from+i
		c.results[t.from+i].rendering = rendering{tokens: f.rawTokens}
	}
	for _, change := range t.changes {
		if c.results[change.index].rendering = change.rendering; change.retired {
			c.lastBatch = n
		}
	}
	c.cut = cmp.Or(t.cut, c.cut)
}

// set changes how result i goes out from turn n on.
func (c *conversation) set(n, i int, f rendering) {
	if r := &c.results[i]; !r.equal(f) {
		t := &c.turns[n]
		t.changes = append(slices.DeleteFunc(t.changes, func(old change) bool { return old.index == i }), change{i, f})
		if r.rendering = f; f.retired {
			c.lastBatch = n
		}
	}
}

// first returns the first result that the model reads on turn n.
func (c *conversation) first(n int) int { return max(c.turns[n].start, c.turns[c.cut.turn].from) }

func (c *conversation) mask(text string) string { return secret.Mask(text, c.config.FindSecrets(text)) }

func (c *conversation) warn(err error) { c.report.Warning = cmp.Or(c.report.Warning, err) }

// write splices the changed texts into the body.
func (c *conversation) write() []byte {
	edits, from, to := c.cutEdits()
	for i := range c.results {
		if r := &c.results[i]; r.json != "" && (i < from || i >= to) {
			edits = append(edits, transcript.Edit{Span: r.text.Span(), JSON: r.json})
		}
	}
	slices.SortFunc(edits, func(a, b transcript.Edit) int { return a.Start - b.Start })
	return transcript.Splice(c.body, edits)
}

func (c *conversation) finalReport() Report {
	report := c.report
	report.TokensBefore, report.TokensAfter = c.overhead, c.overhead
	if len(c.turns) == 0 {
		return report
	}
	for _, t := range c.turns {
		report.TokensBefore += t.tokens
	}
	for i := range c.results {
		report.TokensBefore += c.results[i].rawTokens
	}
	last := &c.turns[len(c.turns)-1]
	report.TokensAfter, report.Bound, report.Rewritten = c.size(len(c.turns)-1), last.floor-last.start, last.cut.turn > 0
	for _, change := range last.changes {
		report.Rewritten = report.Rewritten || change.index < last.from
		if id := c.results[change.index].call.ID; change.retired && !slices.Contains(report.Retired, id) {
			report.Retired = append(report.Retired, id)
		}
	}
	for range c.dropped(c.cut) {
		report.Dropped++
	}
	return report
}

// said returns the texts of a message that are not results.
func said(m *transcript.Message) string {
	var b strings.Builder
	b.WriteString(m.Text.String())
	for _, call := range m.Calls {
		b.WriteString("\n" + call.Name + " " + call.Arguments.String())
	}
	return b.String()
}
