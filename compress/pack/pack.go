package pack

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io/fs"
	"strings"

	"github.com/wring/wring/budget/tokens"
	"github.com/wring/wring/internal/secret"
)

// DefaultBudget is the limit in tokens of a pack whose [Options] give none.
const DefaultBudget = 16_000

// Options configure [Build].
type Options struct {
	Budget  int         // in o200k_base tokens, for Prefix and Volatile together
	Exclude fs.FileInfo // a file to pass over, such as the one that the pack is written to
}

// A Kind says how often a section changes.
type Kind string

// The kinds, from most to least stable, which is their order in a pack.
const (
	Instructions Kind = "instructions" // AGENTS.md and the like
	Doc          Kind = "doc"
	Map          Kind = "map"   // every file, and the first names that it declares
	Notes        Kind = "notes" // changelogs and to-do lists, which are volatile
)

// A Section is a whole file, or the map.
type Section struct {
	Path   string `json:"path"` // from the project's folder, with forward slashes; "." for the map
	Kind   Kind   `json:"kind"`
	Tokens int    `json:"tokens"`
	Hash   string `json:"hash"`
}

// A Pack is Prefix followed by Volatile. Put the cache's breakpoint between them.
type Pack struct {
	Key             string     `json:"key"` // a hash of Prefix
	CacheableTokens int        `json:"cacheable_tokens"`
	VolatileTokens  int        `json:"volatile_tokens"`
	Sections        []Section  `json:"sections"`
	Omitted         []Omission `json:"omitted"`
	Prefix          string     `json:"prefix"`
	Volatile        string     `json:"volatile"`
}

// An Omission is a section that the pack lacks.
type Omission struct {
	Path  string `json:"path"`
	Kind  Kind   `json:"kind"`
	Cause string `json:"cause"`
}

const overBudget = "over the budget"

// Build packs the folder dir. A file is packed whole or not at all. What gets room depends only
// on what is more stable, so a change never moves what stands before it.
func Build(ctx context.Context, dir string, options Options) (Pack, error) {
	if options.Budget < 0 {
		return Pack{}, fmt.Errorf("the budget %d is negative", options.Budget)
	}
	p, err := openProject(ctx, dir, options.Exclude)
	if err != nil {
		return Pack{}, err
	}
	defer p.Close()
	b := builder{Pack: Pack{Sections: []Section{}, Omitted: []Omission{}}, project: p, packed: map[string]bool{}}
	budget := cmp.Or(options.Budget, DefaultBudget)
	room := func() int { return budget - b.CacheableTokens }
	b.addFiles(ctx, Instructions, room())
	b.addFiles(ctx, Doc, room()/2)
	if text := p.mapWithin(ctx, room()-room()/8); text != "" {
		b.add(".", Map, text, tokens.Count(text))
	} else if len(p.files) > 0 {
		b.Omitted = append(b.Omitted, Omission{".", Map, overBudget})
	}
	b.addFiles(ctx, Notes, room())
	b.Key = hash(b.Prefix)
	return b.Pack, ctx.Err()
}

type builder struct {
	Pack
	prefix, volatile strings.Builder
	project          *project
	packed           map[string]bool // texts, since CLAUDE.md is often a copy of AGENTS.md
}

func (b *builder) addFiles(ctx context.Context, kind Kind, room int) {
	for _, path := range b.project.ofKind(kind) {
		text, err := b.project.text(path, int64(room)*mostBytesPerToken)
		if ctx.Err() != nil || err == nil && (text == "" || b.packed[text]) {
			continue
		}
		section := frame(path, text)
		switch size := tokens.Count(section); {
		case err != nil:
			b.Omitted = append(b.Omitted, Omission{secret.Hide(path), kind, secret.Hide(err.Error())})
		case size > room:
			b.Omitted = append(b.Omitted, Omission{secret.Hide(path), kind, overBudget})
		default:
			b.packed[text], room = true, room-size
			b.add(secret.Hide(path), kind, section, size)
		}
	}
}

func (b *builder) add(path string, kind Kind, text string, size int) {
	b.Sections = append(b.Sections, Section{path, kind, size, hash(text)})
	if kind == Notes {
		b.volatile.WriteString(text)
		b.Volatile, b.VolatileTokens = b.volatile.String(), b.VolatileTokens+size
	} else {
		b.prefix.WriteString(text)
		b.Prefix, b.CacheableTokens = b.prefix.String(), b.CacheableTokens+size
	}
}

// frame fences text so that nothing in it can end its section.
func frame(title, text string) string {
	longest := 2
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '`' }) {
		longest = max(longest, len(run))
	}
	fence := strings.Repeat("`", longest+1) + "\n"
	return secret.Hide("# " + title + "\n" + fence + text + "\n" + fence + "\n")
}

func hash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:16])
}
