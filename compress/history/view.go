package history

import (
	"context"
	"fmt"
	"strings"

	"github.com/wring/wring/cache"
	"github.com/wring/wring/cache/window"
	"github.com/wring/wring/compress"
	"github.com/wring/wring/internal/form"
	"github.com/wring/wring/internal/secret"
	"github.com/wring/wring/internal/transcript"
	"github.com/wring/wring/router"
)

// mostStoredBytes keeps a record within the limit of a state's value. A larger view is made again on each turn.
const mostStoredBytes = cache.MaxStateBytes / 16

// shortTokens is the size under which a result is not worth changing.
const shortTokens = 100

// An input is a result, decoded.
type input struct {
	transcript.Output
	text, tool string
	arguments  transcript.Text
	action     transcript.Action
	labels     []string // of the targets of the pointers that it came with
	leftAlone  bool     // it holds instructions or recovered text, or may do, as its call is not in the request
}

func (r *result) input() input {
	in := r.asked()
	in.text = r.text.String()
	if in.Output = transcript.Unwrap(in.text); r.failed && in.ExitCode == 0 {
		in.ExitCode = 1
	}
	in.leftAlone = r.call.Name == "" || in.action.Verb == transcript.Instruct || isExpansion(r.call)
	in.labels = foreignLabels(in)
	return in
}

// asked is the part of input that the call alone gives, without the cost of decoding the output.
func (r *result) asked() input {
	return input{tool: r.call.Name, arguments: r.call.Arguments, action: r.call.Action()}
}

func isExpansion(call transcript.Call) bool {
	return isExpandTool(call.Name) || strings.Contains(call.Arguments.Raw, "wring expand ") && !writes(call.Action().Verb)
}

// writes reports whether a tool puts text in files.
func writes(verb transcript.Verb) bool {
	return verb == transcript.Change || verb == transcript.Write
}

// path returns the file whose lines the result shows, as an edit's result may too.
func (in input) path() string {
	if verb := in.action.Verb; len(in.action.Paths) == 1 && (verb == transcript.Read || writes(verb)) {
		return in.action.Paths[0]
	}
	return ""
}

// output returns what tells the window which request a result answers.
func (in input) output() window.Output {
	out := window.Output{Command: in.action.Command, Path: in.path(), Line: in.action.Line, Failed: in.ExitCode != 0}
	if out.Path != "" && in.action.Verb != transcript.Read {
		out.Path, out.Command = "", in.tool+" "+out.Path
	}
	return out
}

// A viewed is an input with the engine's view of what the tool printed.
type viewed struct {
	input
	view     compress.Result
	original string // what the view is of
}

func (c *conversation) view(ctx context.Context, r *result) viewed {
	in := r.input()
	if in.leftAlone {
		return viewed{in, compress.Result{Text: in.Body, Passthrough: compress.Recovered}, in.Body}
	}
	ask := compress.Input{Text: in.Body, Command: in.action.Command, ExitCode: in.ExitCode, Tool: in.tool, Path: in.path(), Line: in.action.Line, Mode: c.Mode}
	if in.action.Verb == transcript.Delegate {
		ask.Mode = router.Lossless // a report is a summary already
	}
	res := compress.Result{Text: in.Body, Passthrough: r.passed, Route: router.Route{Kind: r.kind}}
	if r.passed == "" {
		res = c.engine.CompressOrPassthrough(ctx, ask)
	}
	c.warn(res.Err)
	if res.Text == in.Body && res.Passthrough != compress.Failed && res.Passthrough != compress.Bypassed && in.numbered() {
		res.Text = unpad(res.Text)
		return viewed{in, res, res.Text}
	}
	if kind := res.Route.Kind; res.Text != in.Body && (kind == router.Search || kind == router.Listing) {
		res.Text = c.withNames(res, in.Body)
	}
	return viewed{in, res, in.Body}
}

// withNames adds to a view the paths and other names that it splits or omits, since the next call will quote one of them.
func (c *conversation) withNames(res compress.Result, original string) string {
	shown := map[string]bool{}
	newNames(res.Text, shown)
	lost := strings.Join(newNames(c.mask(original), shown), " ")
	if lost == "" || res.Ref != "" && c.config.Count(lost) > compress.DefaultBudget {
		return res.Text
	}
	text, footer := cutFooter(res)
	return strings.TrimSuffix(text, "\n") + "\n[names: " + lost + "]\n" + footer
}

// cutFooter parts a view from the last line, which names its ref.
func cutFooter(res compress.Result) (text, footer string) {
	if res.Ref == "" {
		return res.Text, ""
	}
	at := strings.LastIndexByte(strings.TrimSuffix(res.Text, "\n"), '\n') + 1
	return res.Text[:at], res.Text[at:]
}

// numbered reports whether numbers before the lines would be the tool's, not the file's.
func (in input) numbered() bool {
	return strings.Contains(in.Header, "cat -n") || form.Contains(in.action.Command, "cat -n ", "nl -ba ") ||
		in.action.Verb == transcript.Read && in.tool == "Read"
}

// unpad removes the spaces that align line numbers, which cost two tokens a line.
func unpad(text string) string {
	const width = 6
	var b strings.Builder
	for line := range strings.Lines(text) {
		if len(line) > width && form.HasPrefix(line[width:], "\t", "→") && form.IsNumber(strings.TrimLeft(line[:width], " ")) {
			line = strings.TrimLeft(line, " ")
		}
		b.WriteString(line)
	}
	return b.String()
}

// render puts the host's lines back round a view, unless that would save nothing.
func (c *conversation) render(r *result, in input, view string, ref cache.Ref) rendering {
	header := in.Header
	if r.rawTokens >= shortTokens && !in.leftAlone {
		header = in.ShortHeader()
	}
	if view == in.Body && header == in.Header {
		return rendering{tokens: r.rawTokens}
	}
	if in.Footer != "" && view != "" && !strings.HasSuffix(view, "\n") {
		view += "\n"
	}
	text := header + view + in.Footer
	tokens := c.config.Count(text)
	if redacted := r.secret && c.mask(view) == view; tokens >= r.rawTokens && !redacted {
		return rendering{tokens: r.rawTokens}
	}
	return rendering{json: transcript.Quote(text), tokens: tokens, ref: ref}
}

// remake fills in the views that records may not hold.
func (c *conversation) remake(ctx context.Context) {
	for i := range c.results {
		if r := &c.results[i]; r.remake && r.json == "" {
			v := c.view(ctx, r)
			f := c.render(r, v.input, v.view.Text, v.view.Ref)
			f = c.withTargets(ctx, i, v.input, f)
			r.json, r.tokens = f.json, f.tokens
		}
	}
}

// put stores text without its secrets. It returns no ref if that fails.
func (c *conversation) put(ctx context.Context, text string) cache.Ref {
	masked, secrets := secret.MaskAndCount(text, c.config.FindSecrets(text))
	ref, err := c.config.Store.Put(ctx, cache.Original{Text: masked, Secrets: secrets})
	if err != nil {
		c.warn(fmt.Errorf("%w: %w", compress.ErrStore, err))
	}
	return ref
}
