package edit

import (
	"fmt"
	"slices"
	"strings"
)

// Ours reports whether a command, or the path of a program, is wring's.
type Ours func(command string) bool

// A Member is a member of a JSON object that names a program of wring's.
type Member struct {
	Path    []string
	Value   string   // JSON
	Program []string // the path of that name inside Value; an update changes nothing else
	Ours    Ours
}

func (m Member) program(text string) node { return find(text, m.Path...).find(m.Program...) }

// Taken reports whether the member's place in text holds something of the user's.
func (m Member) Taken(text string) bool {
	text = strings.TrimPrefix(text, bom)
	return find(text, m.Path...).exists() && !m.Ours(m.program(text).text())
}

func (m Member) add(text string) (string, error) {
	switch {
	case m.Taken(text):
		return "", fmt.Errorf("%q %w", strings.Join(m.Path, "."), ErrTaken)
	case m.program(text).exists():
		return put(text, slices.Concat(m.Path, m.Program), find(m.Value, m.Program...).source(m.Value))
	}
	return put(text, m.Path, m.Value)
}

func (m Member) remove(text, original string) string {
	if !m.Ours(m.program(text).text()) {
		return text
	}
	return cut(text, original, m.Path)
}

// A Rule is a permission, which the user may have given too; then it stays.
// It is a string in the list at Path or, with a Verdict, a key of the object there.
type Rule struct {
	Path          []string
	Text, Verdict string
	// Ours, if set, matches the rule whatever Text it had then. With no Text, the rule is only to be removed.
	Ours Ours
}

// find returns the path of the last rule that passes the test.
func (r Rule) find(text string, test func(rule string) bool) (path []string) {
	for _, child := range find(text, r.Path...).children() {
		if test(child.text()) || test(child.name) {
			path = append(slices.Clone(r.Path), child.name)
		}
	}
	return path
}

func (r Rule) has(text, wanted string) bool {
	return r.find(text, func(rule string) bool { return rule == wanted }) != nil
}

func (r Rule) add(text string) (_ string, err error) {
	switch {
	case r.Text == "" || r.has(text, r.Text):
		return text, nil
	case r.Verdict != "":
		text, err = insert(text, r.Path, Quote(r.Text)+": ", Quote(r.Verdict))
	default:
		text, err = insert(text, r.Path, "", Quote(r.Text))
	}
	if old := r.find(text, func(rule string) bool { return rule != r.Text && r.Ours != nil && r.Ours(rule) }); old != nil {
		text = cut(text, text, old)
	}
	return text, err
}

func (r Rule) remove(text, original string) string {
	added := func(rule string) bool {
		return rule != "" && (rule == r.Text || r.Ours != nil && r.Ours(rule)) && !r.has(original, rule)
	}
	for path := r.find(text, added); path != nil; path = r.find(text, added) {
		text = cut(text, original, path)
	}
	return text
}

// Hooks are wring's handlers in the lists of a top-level "hooks" object, one at most for each event.
// New ones go last, since Codex ties the user's trust in a hook to its position.
type Hooks struct {
	Want []Hook
	Ours Ours
}

// A Hook is the JSON of an item in an event's list: a handler, or a group whose "hooks" hold one.
type Hook struct{ Event, Item string }

// A place is the path of an item that is all ours, or of our handler in a group that it shares.
type place []string

func (p place) event() string { return p[1] }
func (p place) shared() bool  { return len(p) > 3 }

func (h Hooks) places(text string) (all []place) {
	ours := func(handler node) bool {
		return h.Ours(handler.find("command").text()) || h.Ours(handler.find("bash").text())
	}
	root := find(text)
	for _, event := range root.find("hooks").children() {
		for _, item := range event.children() {
			group := item.find("hooks").children()
			if ours(item) || len(group) == 1 && ours(group[0]) {
				all = append(all, place{"hooks", event.name, item.name})
				continue
			}
			for _, handler := range group {
				if ours(handler) {
					all = append(all, place{"hooks", event.name, item.name, "hooks", handler.name})
				}
			}
		}
	}
	// A repeated key hides the earlier one from the host, and from find.
	return slices.DeleteFunc(all, func(p place) bool { n := root.find(p...); return !ours(n) && !ours(n.find("hooks", "0")) })
}

// drop removes, from the last, the places that unwanted picks given the places before them.
func (h Hooks) drop(text, original string, unwanted func(p place, before []place) bool) string {
	places := h.places(text)
	for i, p := range slices.Backward(places) {
		if unwanted(p, places[:i]) {
			return h.drop(cut(text, original, p), original, unwanted)
		}
	}
	return text
}

func (h Hooks) add(text string) (_ string, err error) {
	text = h.drop(text, "{}", func(p place, before []place) bool {
		return !slices.ContainsFunc(h.Want, func(hook Hook) bool { return hook.Event == p.event() }) ||
			slices.ContainsFunc(before, func(earlier place) bool { return earlier.event() == p.event() })
	})
	for _, hook := range h.Want {
		places := h.places(text)
		i := slices.IndexFunc(places, func(p place) bool { return p.event() == hook.Event })
		handler := find(hook.Item, "hooks", "0")
		switch {
		case i < 0:
			text, err = insert(text, []string{"hooks", hook.Event}, "", hook.Item)
		case places[i].shared() && handler.exists():
			text, err = put(text, places[i], handler.source(hook.Item))
		default:
			text, err = put(text, places[i], hook.Item)
		}
		if err != nil {
			return "", err
		}
	}
	return text, nil
}

func (h Hooks) remove(text, original string) string {
	return h.drop(text, original, func(place, []place) bool { return true })
}

// HasObject reports whether text is JSON with an object at path.
func HasObject(text string, path ...string) bool {
	n := find(strings.TrimPrefix(text, bom), path...)
	return n.exists() && n.Value.Value.Kind() == '{'
}

// IsTrue reports whether text is JSON with true at path.
func IsTrue(text string, path ...string) bool {
	n := find(strings.TrimPrefix(text, bom), path...)
	return n.exists() && n.equals("true")
}
