package records

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

const (
	mostStates     = 24
	mostCategories = 4096
	longestLabel   = 60
	sampleSize     = 256
	mostOutliers   = 3 // on each side of a column
)

// A profile describes a column's values.
type profile struct {
	worth      int
	unique     bool       // its values tell rows apart
	categories []category // commonest first; nil if values seldom recur
	low, high  *value     // of numbers and times
	odd        []int      // rows with an outlier or a rare value
}

type category struct {
	*value
	row, count int
}

func (c *column) describe() {
	sum, filled, distinct := 0, 0, make(map[string]bool, min(c.present, sampleSize))
	for row, stride := 0, c.stride(); row < len(c.cells); row++ {
		if v := c.cells[row]; v != nil && !v.isEmpty() {
			sum, filled, distinct[v.text] = sum+v.merit(), filled+1, true
			row += stride - 1
		}
	}
	c.worth = max(sum/max(filled, 1), c.first().merit()/worthKept*worthKept, worthEmpty)
	c.unique = c.present == len(c.cells) && len(distinct)*4 > filled*3 && c.first().isScalar()
	if !c.constant && c.worth > worthBlob {
		c.countCategories()
		c.findRange()
	}
	if c.worth < worthProse {
		c.odd = nil
	}
	if c.isState() && c.worth > worthPlain-2 && c.first().kind != literal && c.present == len(c.cells) {
		c.worth = max(c.worth, worthCategory)
	}
	if c.worth -= step * c.depth(); c.tall && c.worth < worthOnPath-worthTop { // a table in a row is a detail of it
		c.worth -= 2 * step
	}
	for _, row := range c.odd {
		c.cells[row].odd = true
	}
}

func (c *column) stride() int { return c.present/sampleSize + 1 }

// isState reports whether c holds a few words over and over.
func (c *column) isState() bool {
	return len(c.categories) > 1 && len(c.categories) <= mostStates && c.low == nil
}

func (c *column) countCategories() {
	var found []category
	known, i := map[string]int{}, 0
	for row, v := range c.cells {
		if v == nil {
			continue
		}
		ok := found != nil && found[i].text == v.text // as in the row before
		if !ok {
			i, ok = known[v.text]
		}
		if !ok {
			if len(found) > min(len(c.cells)/3, row/2+mostStates, mostCategories) || len(v.text) > 4*longestLabel || v.kind == object || v.kind == array && len(v.text) > longestLabel/2 {
				return
			}
			i, known[v.text], found = len(found), len(found), append(found, category{value: v, row: row})
		}
		found[i].count++
	}
	slices.SortStableFunc(found, func(a, b category) int { return b.count - a.count })
	c.categories = found
	for _, rare := range slices.Backward(found) {
		if rare.count*20 <= len(c.cells) {
			c.odd = append(c.odd, rare.row)
		}
	}
	if len(c.odd) > mostStates || len(c.odd) > mostOutliers && c.worth < worthName { // a long tail is not rare
		c.odd = nil
	}
}

// findRange finds the ends of a column of times or numbers, and the numbers far from the rest.
func (c *column) findRange() {
	type point struct {
		number float64
		row    int
	}
	compare := func(a, b point) int {
		if a.number != b.number {
			return cmp.Compare(a.number, b.number)
		}
		return cmp.Compare(c.cells[a.row].text, c.cells[b.row].text) * cmp.Compare(a.number, -0.5) // times, and digits past a float's
	}
	var points []point
	words := 0
	for row, v := range c.cells {
		if v == nil || v.isEmpty() {
			continue
		}
		if number, ok := v.number(); ok {
			if points == nil {
				points = make([]point, 0, c.present)
			}
			points = append(points, point{number, row})
		} else if words++; words*20 > c.present {
			return
		}
	}
	if len(points) == 0 {
		return
	}
	c.low, c.high = c.cells[slices.MinFunc(points, compare).row], c.cells[slices.MaxFunc(points, compare).row]
	if len(points) < 10 {
		return
	}
	var sample []float64
	for i := 0; i < len(points); i += c.stride() {
		sample = append(sample, points[i].number)
	}
	slices.Sort(sample)
	low, high := sample[len(sample)/10], sample[len(sample)-1-len(sample)/10]
	reach := 2 * (high - low)
	points = slices.DeleteFunc(points, func(p point) bool { return p.number >= low-reach && p.number <= high+reach })
	slices.SortStableFunc(points, compare)
	for i, p := range slices.Backward(points) {
		if p.number > high && i >= len(points)-mostOutliers || p.number < low && i < mostOutliers {
			c.odd = append(c.odd, p.row)
		}
	}
}

// number reads a number or a percentage. Every time is 0, so that its text orders it.
func (v *value) number() (float64, bool) {
	if !v.isScalar() || !startsAsNumber(v.text) {
		return 0, false
	}
	if isTime(v.text) {
		return 0, true
	}
	number, err := strconv.ParseFloat(strings.TrimSuffix(v.text, "%"), 64)
	return number, err == nil
}

// summary returns the distribution or the range of c's values, or "".
func (c *column) summary() string {
	const named = 6
	if c.low != nil && (c.categories == nil || len(c.categories) > named || c.categories[0].count < 3) {
		return c.low.text + ".." + c.high.text
	}
	if len(c.categories) == 0 || c.categories[0].count < 3 {
		return ""
	}
	if len(c.categories) > mostStates && c.categories[0].count*10 < c.present {
		return strconv.Itoa(len(c.categories)) + " values"
	}
	var parts []string
	for i, common := range c.categories {
		if len(c.categories) > named+2 && (i == named || i > 0 && common.count*50 < c.present) {
			return strings.Join(parts, ", ") + ", " + more(len(c.categories)-i, "values")
		}
		if !common.isScalar() || len(common.text) > longestLabel || strings.Contains(common.text, "\n") {
			return ""
		}
		parts = append(parts, spell(common.kind, common.text)+" x"+strconv.Itoa(common.count))
	}
	return strings.Join(parts, ", ")
}
