package recall

import (
	"slices"
	"strings"

	"github.com/wring/wring/compress/recall/internal/talk"
)

// beginTurn settles what earlier turns left hanging.
func (g *Graph) beginTurn() {
	switch g.entry.Source {
	case Tool:
		g.sawTools = true
		for _, n := range g.answered { // work goes on, so only a part was done
			g.set(n, Open)
			g.asked = push(g.asked, n)
		}
		for _, n := range g.asked {
			n.workedOn = true
		}
		for _, n := range g.remarks {
			n.aside = true
		}
		g.answered, g.remarks = nil, nil
	case User:
		g.answered, g.remarks = nil, nil
		if !slices.ContainsFunc(g.entry.Facts, func(f Fact) bool {
			return f.Kind == Error || f.Kind == Task && f.Status == Open || f.Kind == Goal && len(talk.Terms(f.Label)) > 2
		}) {
			return // "yes, go on"
		}
		for _, n := range g.asked {
			if (g.sawTools || n.weak && n.Kind == Task) && n.Status == Open {
				g.set(n, Dropped)
			}
		}
		g.asked = nil
	}
}

func (g *Graph) setGoal(fact Fact) *node {
	old := g.goal
	if fact.Label == "" || fact.Tentative && g.hasGoal {
		return nil
	}
	g.hasGoal = true
	if old != nil && within(talk.Terms(fact.Label), old.terms) || old != nil && fact.Tentative && len(talk.Terms(fact.Label)) < 3 {
		return nil
	}
	g.goal = g.create(fact)
	g.link(g.goal, Supersedes, old)
	return g.goal
}

// track follows a task through what is said about it.
func (g *Graph) track(fact Fact) *node {
	terms := talk.Terms(fact.Label)
	var n *node
	for _, other := range g.matching(Task, terms, func(other *node) bool {
		return same(terms, other.terms) || other.Status.live() && !fact.Status.live() && concludes(terms, other.terms)
	}) {
		if n == nil || other.Status.live() {
			n = other
			n.tentative = n.tentative && (fact.Tentative || !fact.Status.live())
			g.set(n, fact.Status)
		}
	}
	isNew := n == nil
	switch {
	case n != nil:
	case fact.Label == "" && fact.Status == Done && g.working != nil && g.working.Status == Active && g.working.Source != Tool:
		g.set(g.working, Done)
	case fact.Label == "" || fact.Status == Dropped:
	default:
		n = g.create(fact)
		n.aside = g.goal != nil && fact.Tentative && same(terms, g.goal.terms)
		if fact.Weak {
			g.remarks = push(g.remarks, n)
		}
	}
	switch {
	case fact.Tentative && n != nil:
		g.asked = push(g.asked, n)
	case fact.Status == Done && g.entry.Source == Assistant:
		g.answer(n)
		if fact.Weak && g.sawTools && isNew && n != nil && !n.detail { // it closes nothing that was asked for, so may only describe
			n.aside = true
		}
	case fact.Status == Active && n != nil: // the request is under way, whatever else was done
		for _, request := range slices.Concat(g.asked, g.answered) {
			if request.Kind == Task && request != n && shared(terms, request.terms) > 0 {
				g.link(n, Supersedes, request)
			}
		}
	}
	return n
}

// concludes reports whether a report is about an open item, in more words or in fewer.
func concludes(report, open []string) bool {
	return within(open, report) && (len(open) > 1 || report[0] == open[0]) || within(report, open) && slices.Contains(report, open[0])
}

// answer closes what the user asked for, now that the assistant reports work as done.
// Of several requests, it closes those that the report has words of, or all if it has no words.
func (g *Graph) answer(report *node) {
	several := len(g.asked)+len(g.answered) > 1
	g.asked = slices.DeleteFunc(slices.Clone(g.asked), func(n *node) bool {
		if n.Status != Open {
			return n != report || g.noteAnswered(n)
		}
		if several && report != nil && 2*shared(n.terms, report.terms) < min(len(n.terms), len(report.terms)) {
			return false
		}
		g.set(n, Done)
		if n.Kind == Error {
			g.link(report, Fixes, n)
			if report != nil && !within(n.terms, report.terms) && report.Source == Assistant && !report.detail {
				report.Label, report.detail = clip("fix for "+n.Label+": "+strings.TrimPrefix(report.Label, "Fixed: "), MaxLabel), true
			}
		} else if report != nil {
			g.link(report, Implements, n)
			report.detail = true
		}
		return g.noteAnswered(n)
	})
}

func (g *Graph) noteAnswered(n *node) bool {
	g.answered = push(g.answered, n)
	return true
}

// report follows an error through what is said about it. Only a run closes the error of a command.
func (g *Graph) report(fact Fact) *node {
	terms := talk.Terms(fact.Label)
	found := g.matching(Error, terms, func(other *node) bool {
		return other.Source != Tool && (same(terms, other.terms) || fact.Status == Done && other.Status == Open && 2*shared(terms, other.terms) > min(len(terms), len(other.terms)))
	})
	if len(found) == 0 && fact.Status == Done && fact.Label == "" && g.trouble != nil {
		found = []*node{g.trouble}
	}
	for _, n := range found {
		if g.set(n, fact.Status); fact.Status == Done {
			g.link(g.working, Fixes, n)
		}
	}
	if fact.Status != Open || fact.Label == "" {
		return nil
	}
	if len(found) == 0 {
		found = append(found, g.create(fact))
	}
	if g.trouble = found[0]; g.entry.Source == User {
		g.asked = push(g.asked, found[0])
	}
	return found[0]
}

// replacePlan drops the unfinished items that a new to-do list no longer has.
func (g *Graph) replacePlan(items []*node) {
	stays := map[*node]bool{}
	for _, n := range items {
		stays[n] = true
	}
	for _, n := range g.plan {
		if n.Status.live() && !stays[n] {
			g.set(n, Dropped)
		}
	}
	g.plan = items
}
