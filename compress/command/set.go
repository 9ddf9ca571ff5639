package command

import (
	"encoding/binary"
	"errors"
	"slices"
	"sync"
)

const detectKeyBytes = 4

// A Set is the built-in rules and a user's own. It is safe for concurrent use.
type Set struct {
	index func() *index
}

type index struct {
	entries []*entry
	signs   []sign
	first   [256]int32 // by keyOf a line: 1 + the index of the first sign that it may start with
}

func keyOf(line string) uint8 {
	return uint8(binary.LittleEndian.Uint32([]byte(line[:detectKeyBytes])) * 0x9e3779b1 >> 24)
}

// A sign is the start of a line that shows a rule's tool.
type sign struct {
	start string
	*entry
	next int32 // as in index.first
}

// An entry is what is known of a rule before it is needed.
type entry struct {
	name             string
	commands, detect []string
	own              *Rule // nil for a built-in rule

	once     sync.Once
	compiled *compiled
}

func (e *entry) load() *compiled {
	e.once.Do(func() {
		if e.own != nil {
			e.compiled = compile(*e.own, nil)
		} else {
			e.compiled = compile(readBuiltin(e.name))
		}
	})
	return e.compiled
}

// NewSet returns the built-in rules with own added. An own rule replaces the built-in one of its name.
func NewSet(own ...Rule) (*Set, error) {
	var errs []error
	var entries []*entry
	for _, rule := range own {
		errs = append(errs, rule.Validate())
		entries = append(entries, &entry{name: rule.Name, commands: rule.Commands, detect: rule.Detect, own: &rule})
	}
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}
	return &Set{sync.OnceValue(func() *index { return newIndex(entries) })}, nil
}

func newIndex(own []*entry) *index {
	builtin := builtinEntries()
	x := &index{entries: slices.Grow(own, len(builtin))}
	for i := range builtin {
		if !slices.ContainsFunc(own, func(e *entry) bool { return e.name == builtin[i].name }) {
			x.entries = append(x.entries, &builtin[i])
		}
	}
	signs := 0
	for _, e := range x.entries {
		signs += len(e.detect)
	}
	x.signs = make([]sign, 0, signs)
	for _, e := range slices.Backward(x.entries) {
		for _, start := range slices.Backward(e.detect) {
			first := &x.first[keyOf(start)]
			x.signs = append(x.signs, sign{start, e, *first})
			*first = int32(len(x.signs))
		}
	}
	return x
}
