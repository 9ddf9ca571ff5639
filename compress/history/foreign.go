package history

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/zeebo/xxh3"

	"github.com/wring/wring/internal/form"
	"github.com/wring/wring/internal/transcript"
)

// A result may arrive with pointers in it, from a hook, wring-mcp or the agent's host. Their writer
// cannot know what has been retired, so such a result is sent with the text of any target that has gone.

const (
	lastRun = "the last run"
	// reach is how many results back a target is looked for. A hook's is 20 by default.
	reach = 500
)

// foreignLabels returns what the pointers in a result call their targets, in the words of package window.
func foreignLabels(in input) (labels []string) {
	if in.leftAlone {
		return nil
	}
	if in.action.Verb == transcript.Read && len(in.text) < 500 && form.Contains(in.text, "ile unchanged since last read", "ile unchanged since your last Read") {
		return []string{lastRun} // Claude Code's own
	}
	for line := range strings.Lines(in.Body) {
		line, closed := strings.CutSuffix(strings.TrimRight(line, "\r\n"), "]")
		if !closed {
			continue
		}
		if gutter, markers, _ := strings.Cut(line, "["); strings.Trim(gutter, "0123456789 \t:|.→") == "" {
			for marker := range strings.SplitSeq(markers, "] [") {
				labels = append(labels, labelIn(marker))
			}
		}
	}
	slices.Sort(labels)
	return slices.DeleteFunc(slices.Compact(labels), func(label string) bool { return label == "" })
}

func labelIn(marker string) string {
	if strings.HasPrefix(marker, "ran again; ") {
		return lastRun
	}
	label, ok := strings.CutPrefix(strings.TrimSuffix(marker, " except"), "same as ")
	if lines, rest, _ := strings.Cut(marker, " as in "); !ok && strings.Trim(lines, "0123456789- ") == "lines" {
		label, _, _ = strings.Cut(rest, ", from line ")
		ok = true
	}
	if !ok || !form.HasPrefix(label, "`", "the ") {
		return ""
	}
	return label
}

// targets returns the results that the labels in result i name: for each the nearest before it,
// and any after it in its turn, since parallel calls reach a hook in any order.
func (c *conversation) targets(i int, in input) (found []int) {
	labels := slices.Clone(in.labels)
	for at := min(c.turns[c.results[i].turn].to-1, i+reach); at >= max(i-reach, 0) && len(labels) > 0; at-- {
		if named := func(label string) bool { return c.isNamed(&c.results[at], label, in) }; at != i && slices.ContainsFunc(labels, named) {
			if found = append(found, at); at < i {
				labels = slices.DeleteFunc(labels, named)
			}
		}
	}
	return found
}

func (c *conversation) isNamed(r *result, label string, by input) bool {
	other := r.asked()
	command, path := other.request()
	if label == lastRun {
		byCommand, byPath := by.request()
		return command == byCommand && (command != "" || other.tool == by.tool && path == byPath && other.action.Line == by.action.Line)
	}
	if rest, ok := strings.CutPrefix(label, "`"); ok {
		return abbreviates(strings.TrimSuffix(rest, "`"), c.mask(command))
	}
	if rest, ok := strings.CutPrefix(label, "the text written to "); ok {
		return other.action.Verb == transcript.Write && isPath(rest, path)
	}
	if rest, ok := strings.CutPrefix(label, "the read of "); ok {
		rest, line, _ := strings.Cut(rest, " at line ")
		if other.action.Verb == transcript.Read {
			return isPath(rest, path) && cmp.Or(line, "0") == strconv.Itoa(other.action.Line)
		}
		return other.action.Verb == "" && isPath(rest, path)
	}
	rest, ok := strings.CutPrefix(label, `the output that starts "`)
	return ok && strings.HasPrefix(strings.TrimSpace(c.mask(transcript.Unwrap(r.text.String()).Body)), strings.TrimSuffix(strings.TrimSuffix(rest, `"`), "..."))
}

// request returns the command and the file that a call names, whatever its tool.
func (in input) request() (command, path string) {
	if command = in.action.Command; in.action.Verb == "" {
		command = gjson.Get(in.arguments.String(), "command").Str
	}
	return command, strings.Join(in.action.Paths, " ")
}

// abbreviates reports whether label is name, or name with "..." for its middle.
func abbreviates(label, name string) bool {
	name = form.Squeeze(name)
	for at := range len(label) {
		if tail, ok := strings.CutPrefix(label[at:], "..."); ok && strings.HasPrefix(name, label[:at]) && strings.HasSuffix(name[at:], tail) {
			return true
		}
	}
	return label == name
}

// isPath allows for one of the two being relative.
func isPath(label, path string) bool {
	return abbreviates(label, path) || path != "" && (strings.HasSuffix(label, "/"+strings.TrimPrefix(path, "./")) || strings.HasSuffix(path, "/"+label))
}

// withTargets adds to f, the rendering of result i, each target of its foreign pointers that has gone, and each of theirs.
func (c *conversation) withTargets(ctx context.Context, i int, in input, f rendering) rendering {
	var gone []int
	for queue := c.targets(i, in); len(queue) > 0; queue = queue[1:] {
		at := queue[0]
		switch r := &c.results[at]; {
		case at == i || slices.Contains(gone, at):
		case r.retired || r.turn > 0 && r.turn < c.cut.turn:
			gone, queue = append(gone, at), append(queue, c.targets(at, r.input())...)
		case at < i:
			f.sources, f.hidden = append(f.sources, uint64(at)), f.hidden+r.rawTokens
		}
	}
	if len(gone) == 0 {
		return f
	}
	var b strings.Builder
	b.WriteString(cmp.Or(transcript.Text{Raw: f.json}.String(), in.text))
	for _, at := range slices.Sorted(slices.Values(gone)) {
		target := c.view(ctx, &c.results[at])
		what, text := "output", target.view.Text
		if target.action.Verb == transcript.Write {
			what, text = "text", target.action.Content
		}
		command, path := target.request()
		if !strings.HasSuffix(b.String(), "\n") {
			b.WriteString("\n")
		}
		b.WriteString("[the earlier " + what + " of `" + cmp.Or(command, strings.TrimSpace(target.tool+" "+path)) + "`:]\n" + text)
	}
	f.json, f.tokens, f.base, f.remake = transcript.Quote(b.String()), c.config.Count(b.String()), xxh3.HashString(c.mask(b.String())), true
	return f
}
