package cache

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"regexp"

	"github.com/wring/wring/internal/jsonspan"
)

const (
	maxQueryRefs  = 100
	aroundContext = 20
	errorContext  = 2
)

// ErrBadQuery is matched by errors that a [Query] itself causes.
var ErrBadQuery = errors.New("bad query")

// Range is a span of lines, counted from 1, with both ends included. Zero leaves an end open.
type Range struct{ From, To int }

// Query says what to read from stored originals. With no selector it reads them whole.
// Around, Pattern, Errors, Summary, Path, Symbol and Anchor exclude each other; Lines narrows Pattern and Errors.
type Query struct {
	Refs    []Ref  // up to 100; the selector applies to each
	Lines   Range  // these lines
	Around  int    // this line and its context
	Pattern string // the lines that match this regular expression, and their context
	Errors  bool   // the lines that report failures, with their details and context
	Summary bool   // the size, the first and last lines, and where the errors are
	Path    string // the part of the JSON in the original that this gjson path names
	Symbol  string // the declarations or sections of this name, which may be qualified: Engine.Close
	Anchor  string // the packed file, heading or id of this name, or else what encloses this text
	Context int    // lines on either side; zero means 20 for Around, 2 for Errors and none for Pattern
	Page    int    // which page of a long result, from 1; zero means the first
}

// A selector picks the rows to show from one original.
type selector func(text string) iter.Seq[row]

// Select returns a page of what the query picks, as text for a model. Whole originals, symbols
// and line ranges are exact; other selectors put the true line number before each line. Remarks stand in
// square brackets on lines of their own. A ref that cannot be read gets a remark, unless none can:
// then the store's errors are returned.
func Select(ctx context.Context, store Store, query Query) (string, error) {
	if err := query.check(); err != nil {
		return "", fmt.Errorf("%w: %w", ErrBadQuery, err)
	}
	pick, err := query.selector()
	if err != nil {
		return "", fmt.Errorf("%w: %w", ErrBadQuery, err)
	}
	pages := pager{want: max(query.Page, 1), page: 1}
	var failures []error
	for _, ref := range query.Refs {
		original, err := store.Get(ctx, ref)
		if ctx.Err() != nil {
			return "", ctx.Err()
		}
		if err != nil {
			err = fmt.Errorf("ref %.40s: %w", ref, err)
			failures = append(failures, err)
			pages.section("", only(remark("%v", err)))
			continue
		}
		pages.section(heading(ref, original, len(query.Refs) > 1), pick(original.Text))
	}
	if len(failures) == len(query.Refs) {
		return "", errors.Join(failures...)
	}
	return pages.result()
}

func heading(ref Ref, original Original, named bool) string {
	var text string
	if named {
		text = remark("ref %s", ref).text
	}
	if original.Secrets > 0 {
		text += remark("%s masked as [secret] before storing", count(original.Secrets, "secret")).text
	}
	return text
}

func (q Query) check() error {
	switch {
	case len(q.Refs) == 0 || len(q.Refs) > maxQueryRefs:
		return fmt.Errorf("it takes 1 to %d refs, not %d", maxQueryRefs, len(q.Refs))
	case min(q.Lines.From, q.Lines.To, q.Around, q.Context, q.Page) < 0:
		return errors.New("lines, context and page cannot be negative")
	case q.Lines.To != 0 && q.Lines.To < q.Lines.From:
		return fmt.Errorf("lines %d-%d end before they start", q.Lines.From, q.Lines.To)
	case q.Lines != Range{} && (q.Around > 0 || q.Summary || q.Path != "" || q.Symbol != "" || q.Anchor != ""):
		return errors.New("lines cannot be combined with around, summary, path, symbol or anchor")
	}
	return jsonspan.CheckPath(q.Path)
}

// selector is the one place that ties a field of Query to its selector.
func (q Query) selector() (selector, error) {
	var chosen []selector
	if q.Around > 0 {
		chosen = append(chosen, around(q.Around, q.contextOr(aroundContext)))
	}
	if q.Pattern != "" {
		pattern, err := regexp.Compile(q.Pattern)
		if err != nil {
			return nil, err
		}
		chosen = append(chosen, matching(pattern, q.Lines, q.Context))
	}
	if q.Errors {
		chosen = append(chosen, errorBlocks(q.Lines, q.contextOr(errorContext)))
	}
	if q.Summary {
		chosen = append(chosen, summary)
	}
	if q.Path != "" {
		chosen = append(chosen, atPath(q.Path))
	}
	if q.Symbol != "" {
		chosen = append(chosen, bySymbol(q.Symbol))
	}
	if q.Anchor != "" {
		chosen = append(chosen, byAnchor(q.Anchor, q.contextOr(aroundContext)))
	}
	switch len(chosen) {
	case 0:
		return lineRange(q.Lines), nil
	case 1:
		return chosen[0], nil
	}
	return nil, errors.New("it takes one selector at a time")
}

func (q Query) contextOr(fallback int) int {
	if q.Context == 0 {
		return fallback
	}
	return q.Context
}
