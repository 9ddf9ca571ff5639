package shape

import (
	"strings"

	"github.com/wring/wring/compress/view"
	"github.com/wring/wring/internal/form"
	"github.com/wring/wring/router"
)

// Enough digits to name a commit in a repository of millions of objects.
const shortHash = 9

const olderLines = "older commits' lines"

// commits writes each commit of a git log on one line, with its body below.
// Past the budget, older commits keep only that line, and the oldest go.
func commits(d *view.Draft) {
	if d.Lossless() {
		return
	}
	var starts []int
	room := d.Target() * 2 / 3
	for i, line := range d.All() {
		if form.HasPrefix(line, "+++ ") {
			room = 4 * d.Budget // the reader asked for the patches
		} else if form.IsCommit(line) {
			starts = append(starts, i)
		}
	}
	shown, used := 0, 0
	for n, from := range starts {
		end := d.Len()
		if n+1 < len(starts) {
			end = starts[n+1]
		}
		text, to, ok := commitHeader(d, from)
		if brief := used > room && d.Over(); brief && (!ok || used > room+d.Target()/3) {
			d.Elide(from, d.Len())
			break
		} else if brief {
			d.Report(strings.Count(text, "\n"), olderLines)
			text, _, _ = strings.Cut(text, "\n")
			d.Omit(to, end, olderLines)
		} else {
			used += d.Count(d.Text(max(from, to), end))
		}
		if ok {
			d.Rewrite(from, to, text)
			shown, used = shown+1, used+d.Count(text)
		}
	}
	d.Report(shown, "commit details")
}

// commitHeader reads git's default format from line i to the end of the message.
func commitHeader(d *view.Draft, i int) (text string, to int, ok bool) {
	hash, refs, _ := strings.Cut(strings.TrimPrefix(d.Line(i), "commit "), " ")
	words := []string{hash[:min(len(hash), shortHash)], refs}
	if strings.HasPrefix(d.Line(i+1), "Merge: ") {
		i++
		words = append(words, d.Line(i))
	}
	author, isAuthor := strings.CutPrefix(d.Line(i+1), "Author: ")
	date, isDate := strings.CutPrefix(d.Line(i+2), "Date: ")
	if !isAuthor || !isDate {
		return "", 0, false
	}
	if f := strings.Fields(date); len(f) == 6 {
		date = f[1] + " " + f[2] + " " + f[4]
	}
	author, _, _ = strings.Cut(author, " <")
	text = form.Squeeze(strings.Join(append(words, date, author), " ")) + ":"
	var message []string
	for to = i + 3; to < d.Len() && (d.Line(to) == "" || strings.HasPrefix(d.Line(to), "    ")); to++ {
		if !form.IsBlank(d.Line(to)) {
			message = append(message, " "+d.Line(to)[4:])
		}
	}
	return text + strings.Join(message, "\n"), to, true
}

// stat drops the padding and the one-sided bars of "git diff --stat".
func stat(d *view.Draft) {
	end := 0 // of the run of lines with a bar
	for i, line := range d.All() {
		if !strings.HasPrefix(line, " ") {
			continue
		}
		for end = max(end, i); strings.Contains(d.Line(end), " | "); {
			end++
		}
		// In a diff, a line of context may look the same. Only statistics end in a total.
		if d.Kind == router.Diff && !form.Contains(d.Line(end), " file changed", " files changed") {
			continue
		}
		path, change, _ := strings.Cut(line, " | ")
		count, bar, _ := strings.Cut(form.Trim(change), " ")
		if !form.IsNumber(count) || !form.Only(bar, "+-") {
			continue
		}
		if form.Only(bar, "+") || form.Only(bar, "-") {
			bar = bar[:1] // the count says the rest
		}
		d.Rewrite(i, i+1, " "+form.Trim(path)+" | "+count+" "+bar)
		if len(bar) == 1 && strings.HasPrefix(d.Line(i+1), " 1 file changed") {
			d.Omit(i+1, i+2, "totals")
		}
	}
}
