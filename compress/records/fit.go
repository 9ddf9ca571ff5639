package records

import (
	"slices"
	"sort"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/wring/wring/internal/form"
	"github.com/wring/wring/toon"
)

const (
	mostBytesPerToken = 12 // a longer view is past its budget without being counted
	fewRows           = 16
	manyFields        = 8
)

// A document is JSON or a table, in lines from..to-1 of a draft.
type document struct {
	from, to  int
	root      value
	path      string              // of root, for the selector
	isText    bool                // a table, which has no paths
	isListing bool                // an aligned table, in which a reader looks for a name
	after     string              // text that follows the view, as it came
	pruned    int                 // fields that the options removed
	main      *value              // the list that holds most of the document, or nil
	alarms    map[*value][]extent // the lines of each long text that report a failure, once asked for
	facts     []string
	scratch   []byte // the buffer of the last rendering
}

// A rendering is one view of a document.
type rendering struct {
	text    string
	tokens  int
	omitted tally
}

type counter func(string) int

// render lays d out by p. A view that is plainly longer than budget has no text and unlimited tokens.
func (d *document) render(p plan, budget int, count counter) rendering {
	w := writer{plan: p, document: d, limit: min(budget, unlimited/mostBytesPerToken) * mostBytesPerToken}
	w.out = d.scratch[:0]
	w.block("", &d.root, place{path: d.path, floor: p.floor})
	d.scratch = w.out
	if w.full() {
		return rendering{tokens: unlimited}
	}
	text := strings.TrimRight(withLegend(string(w.out), w.phrases), " \n") + d.after
	if p.floor > 0 || d.pruned > 0 {
		text += missing(d.facts, text)
	}
	return rendering{text, count(text), w.omitted}
}

// whole returns the shortest view that leaves nothing out.
func (d *document) whole(budget int, count counter) rendering {
	if d.root.tabular && d.root.rows().isLogOver(budget) {
		return rendering{tokens: unlimited}
	}
	best := d.render(plan{rows: unlimited, width: unlimited}, budget, count)
	if d.root.text == "" || d.pruned > 0 || best.tokens > budget*2 {
		return best
	}
	candidates := []string{gjson.Get(d.root.text, "@ugly").Raw}
	if !strings.Contains(d.root.text, `\`) && d.root.survivesTOON() {
		if encoded, err := toon.FromJSON([]byte(candidates[0])); err == nil && len(encoded) > 0 {
			candidates = append(candidates, string(encoded))
		}
	}
	for _, text := range candidates {
		if tokens := count(text + d.after); tokens <= best.tokens {
			best = rendering{text: text + d.after, tokens: tokens}
		}
	}
	return best
}

// survivesTOON reports whether TOON, which keeps values, would keep the text of v's numbers too.
func (v *value) survivesTOON() bool {
	if v.kind == literal && startsAsNumber(v.text) {
		padded := strings.Contains(v.text, ".") && strings.HasSuffix(v.text, "0")
		return !padded && len(v.text) < 20 && !strings.ContainsAny(v.text, "eE") && !form.HasPrefix(v.text, "-0", "0.00000")
	}
	return !slices.ContainsFunc(v.kids, func(kid value) bool { return !kid.survivesTOON() })
}

// cut returns the fullest view within target tokens: every row with fewer fields if that fits, or else fewer rows.
func (d *document) cut(target int, count counter) rendering {
	p := plan{rows: unlimited, width: textWidth}
	fits := func() bool { return d.render(p, target, count).tokens <= target }
	// lower sets the lowest floor in from..to at which the view fits, or else to.
	lower := func(from, to int) {
		p.floor = from + sort.Search(to-from, func(i int) bool { p.floor = from + i; return fits() })
	}
	// raise sets *knob to the most in from..to at which the view fits, or else from.
	raise := func(knob *int, from, to int) {
		*knob = from + sort.Search(to-from, func(i int) bool { *knob = from + i + 1; return !fits() })
	}

	names := d.findMain()
	isLongLog := d.main != nil && d.main.tabular && d.main.rows().isLogOver(target)
	if d.main != nil && d.main.tabular && d.main.kind == array && !d.isListing {
		if isLongLog || d.main.rows().rank().names == nil { // a bare column of ids says nothing
			names = max(1, names-worthName+worthPlain-2)
		}
	}
	if p.floor = names; !isLongLog && fits() {
		lower(min(worthEmpty+1, names), names)
		if d.render(p, target, count).omitted.texts > 0 {
			raise(&p.width, textWidth, max(textWidth, target*4))
		}
		return d.render(p, unlimited, count)
	}
	total, notable, isLog, isListing := 0, 0, false, d.isListing
	if d.main != nil {
		t := d.main.rows()
		if total, isLog, isListing = len(t.rows), t.isLog(), isListing || t.keyed; !isLog {
			notable = t.rank().notable
		}
	}
	// Names and states alone are worth it for most rows, or for many of a listing's. Short of that, fuller rows say more.
	enough, fuller := total*2/3, worthID+1
	if isListing {
		enough, fuller = total/3, worthPlain-2
	}
	p.rows = max(enough, notable)
	if !isLog {
		lower(max(1, names-worthName+worthCategory), names)
	}
	if isLog || !fits() {
		p.rows = max(notable, fewRows)
		if lower(min(fuller, names), names); !fits() {
			p.rows = 2
			lower(names, worthTop)
		}
	}
	most := target
	if isLog {
		most = min(most, total-1)
	}
	raise(&p.rows, 1, max(1, most))
	return d.render(p, unlimited, count)
}

// findMain follows the largest fields to a list. It returns the highest floor that still shows the names of its rows.
func (d *document) findMain() int {
	v, floor := &d.root, worthName
	for i := range v.kids {
		if kid := &v.kids[i]; !v.isList() && kid.isScalar() && (kid.isEmpty() || kid.merit() > worthBlob) {
			kid.worth = max(kid.worth, worthTop)
		}
	}
	for (!v.isList() || v.kind == array && v.tall && !v.tabular) && len(v.kids) > 0 {
		largest := &v.kids[0]
		for i := range v.kids {
			if len(v.kids[i].text) > len(largest.text) {
				largest = &v.kids[i]
			}
		}
		if v.kind == object && len(v.kids) > 1 && !largest.bad {
			if len(v.kids) > manyFields && largest.kind == object && largest.isList() && !largest.tall && largest.merit() < worthFlag {
				return max(1, floor) // a map of times or hashes is large, but not what its neighbours are about
			}
			floor -= step
		}
		if v = largest; v.isScalar() && v.merit() <= worthBlob {
			break
		}
		v.worth = int16(max(v.merit(), worthTop))
	}
	if v.isList() && len(v.kids) > 0 {
		d.main = v
	}
	return max(1, floor)
}
