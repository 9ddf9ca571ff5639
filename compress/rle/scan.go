package rle

import (
	"hash/maphash"
	"math"
	"math/bits"
	"slices"
	"sync"

	"github.com/wring/wring/internal/parallel"
	"github.com/wring/wring/internal/template"
)

const (
	maxFields = 64 // of one line; later ones, and those past 64 KiB, are not summarised
	partBits  = 13
	partLines = 1 << partBits
)

// scanned holds each line's template and fields, in few bytes, since a log may have millions.
type scanned struct {
	lines    []string
	layoutOf []uint16 // for each line, an index into its part's layouts
	parts    []part
}

// A part is partLines lines. Those that differ only in the values of digits share a layout.
type part struct {
	layouts []layout
	spans   []span
}

type layout struct {
	template uint64 // a hash; or once the lines are grouped, a number
	from, to int32  // its fields in the part's spans
}

type span struct{ start, end uint16 }

func scan(lines []string) *scanned {
	s := &scanned{lines, make([]uint16, len(lines)), make([]part, (len(lines)+partLines-1)/partLines)}
	seed := maphash.MakeSeed() // random, so that no text can be made to collide
	scanners := sync.Pool{New: func() any { return &partScanner{seed: seed} }}
	parallel.Each(len(s.parts), func(i int) {
		from, to := i*partLines, min(len(lines), (i+1)*partLines)
		p := scanners.Get().(*partScanner)
		p.scan(lines[from:to], s.layoutOf[from:to])
		s.parts[i] = part{slices.Clone(p.layouts), slices.Clone(p.spans)}
		scanners.Put(p)
	})
	return s
}

// A partScanner reuses its buffers from part to part.
type partScanner struct {
	part
	seed     maphash.Seed
	scanner  template.Scanner
	skeleton []byte
	known    []uint64 // by a skeleton's hash: its upper bits, and a layout
}

func (p *partScanner) scan(lines []string, layoutOf []uint16) {
	const trial = 2048 // if so many lines show that layouts hardly repeat, the rest are not looked up
	p.layouts, p.spans = p.layouts[:0], p.spans[:0]
	p.known = append(p.known[:0], make([]uint64, 1<<bits.Len(uint(len(lines))))...)
	for i, line := range lines {
		if i < trial || len(p.layouts)*16 < i*15 {
			p.skeleton = template.AppendSkeleton(p.skeleton[:0], line)
			key := maphash.Bytes(p.seed, p.skeleton)
			entry := &p.known[key&uint64(len(p.known)-1)]
			if *entry>>partBits == key>>partBits {
				layoutOf[i] = uint16(*entry % partLines)
				continue
			}
			*entry = key&^(partLines-1) | uint64(len(p.layouts))
		}
		shape, fields := p.scanner.Scan(line)
		from := len(p.spans)
		for _, f := range fields[:min(len(fields), maxFields)] {
			if f.End <= math.MaxUint16 {
				p.spans = append(p.spans, span{uint16(f.Start), uint16(f.End)})
			}
		}
		layoutOf[i] = uint16(len(p.layouts))
		p.layouts = append(p.layouts, layout{maphash.Bytes(p.seed, shape), int32(from), int32(len(p.spans))})
	}
}

func (s *scanned) layout(line int) *layout { return &s.parts[line>>partBits].layouts[s.layoutOf[line]] }

func (s *scanned) spans(line int) []span {
	l := s.layout(line)
	return s.parts[line>>partBits].spans[l.from:l.to]
}

// groups returns the groups with only their members.
func (s *scanned) groups() []Group {
	numbers := map[uint64]uint64{}
	for _, p := range s.parts {
		for i, l := range p.layouts {
			n, seen := numbers[l.template]
			if !seen {
				n = uint64(len(numbers))
				numbers[l.template] = n
			}
			p.layouts[i].template = n
		}
	}
	sizes := make([]int32, len(numbers))
	for i := range s.lines {
		sizes[s.layout(i).template]++
	}
	var groups []Group
	indices := make([]int32, len(sizes))
	for n, size := range sizes {
		if size >= MinGroup {
			indices[n], groups = int32(len(groups)), append(groups, Group{Members: make([]int, 0, size)})
		}
	}
	for i := range s.lines {
		if n := s.layout(i).template; sizes[n] >= MinGroup {
			g := &groups[indices[n]]
			g.Members = append(g.Members, i)
		}
	}
	return groups
}
