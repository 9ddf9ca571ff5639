package stats

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/wring/wring/cache"
	"github.com/wring/wring/compress"
)

// A Filter picks records. A zero field picks all.
type Filter struct {
	Since   time.Time
	Session string
}

// Load returns the records in dir that f picks, ready to be summed, and how many lines were unreadable.
// An expansion has the command, tool and session of the last view with its ref.
// A result that the proxy shortened after a hook is one record.
func Load(dir string, f Filter) (records []Record, skipped int, err error) {
	views := make(map[cache.Ref]Record)
	type call struct{ session, id string }
	hooked := make(map[call]int) // indexes of records
	session := label(f.Session)
	skipped, err = Read(dir, time.Time{}, func(r Record) {
		if view, ok := views[r.Ref]; ok && r.Expanded > 0 {
			r.Command, r.Tool, r.Session = view.Command, view.Tool, cmp.Or(r.Session, view.Session)
		} else if r.Ref != "" && r.Expanded == 0 {
			views[r.Ref] = r
		}
		// One frontend passing on another's view or expansion would count it twice.
		repeat := r.Passthrough == compress.Recovered && r.Expanded == 0 && !r.IsRequest()
		if repeat || r.Time.Before(f.Since) || f.Session != "" && session != r.Session {
			return
		}
		key := call{r.Session, r.CallID}
		if i, ok := hooked[key]; ok && r.Source == Proxy {
			records[i] = chain(records[i], r)
			delete(hooked, key)
			return
		}
		if r.Source == Hook && r.CallID != "" {
			hooked[key] = len(records)
		}
		records = append(records, r)
	})
	return records, skipped, err
}

// chain returns the record of two views of one result in turn. It saves what both did, and has the source that saved more.
func chain(first, second Record) Record {
	saved, more := first.Baseline-first.Shown, second.Baseline-second.Shown
	if more > saved {
		first.Source, first.Passthrough = second.Source, second.Passthrough
	}
	first.Baseline, first.Shown = second.Baseline+saved, second.Shown
	return first
}

// Totals are the sums of some records' tokens.
type Totals struct {
	Name       string `json:"name"`
	Results    int    `json:"results"`
	Expansions int    `json:"expansions"`
	Baseline   int    `json:"baseline"`
	Shown      int    `json:"shown"`
	Expanded   int    `json:"expanded"`
	Net        int    `json:"net"` // saved, or lost if negative

	// Passed is the part of Shown that passed through unchanged, by reason.
	Passed map[compress.Reason]int `json:"passed,omitempty"`
}

// Spent returns the tokens that the model got.
func (t Totals) Spent() int { return t.Shown + t.Expanded }

// Add adds other's counts to t's.
func (t *Totals) Add(other Totals) {
	t.Results, t.Expansions = t.Results+other.Results, t.Expansions+other.Expansions
	t.Baseline, t.Shown, t.Expanded = t.Baseline+other.Baseline, t.Shown+other.Shown, t.Expanded+other.Expanded
	t.Net = t.Baseline - t.Spent()
	for reason, tokens := range other.Passed {
		if t.Passed == nil {
			t.Passed = make(map[compress.Reason]int)
		}
		t.Passed[reason] += tokens
	}
}

// Sum adds up records under a name.
func Sum(name string, records []Record) Totals {
	t := Totals{Name: name}
	for _, r := range records {
		one := Totals{Baseline: r.Baseline, Shown: r.Shown, Expanded: r.Expanded}
		if r.Expanded > 0 {
			one.Expansions = 1
		} else if r.Baseline > 0 || !r.IsRequest() {
			one.Results = 1
		}
		if r.Passthrough != "" {
			one.Passed = map[compress.Reason]int{r.Passthrough: r.Shown}
		}
		t.Add(one)
	}
	return t
}

// Group returns what sum makes of the records of each name, in order of name.
func Group[T any](records []Record, name func(Record) string, sum func(string, []Record) T) []T {
	groups := make(map[string][]Record)
	for _, r := range records {
		key := name(r)
		groups[key] = append(groups[key], r)
	}
	sums := []T{}
	for _, name := range slices.Sorted(maps.Keys(groups)) {
		sums = append(sums, sum(name, groups[name]))
	}
	return sums
}
