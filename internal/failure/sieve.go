package failure

import (
	"strings"

	"github.com/wring/wring/internal/form"
)

// Every sure alarm holds one of these stems, in either case. Stems in one bucket can be taken
// for each other letter by letter, which lets more lines through but none fewer.
const (
	stemBuckets = "err|fail,exit,crit,such|fatal,panic,sever,abort,canno,unabl|confl,kille,xcept,cebac,ssert,etect|" +
		"segme,segfa,denie,refus,elife,unsta|sigse,sigab,sigbu,sigil,ehler,emerg|flaky,timed,could,undef,t fou,ermin,xceed|dumpe, race,ft on,y pee,f mem,eject"
	stemBytes = 5
)

// A Sieve rules out most lines that report no failure, with less work than [Find] does.
//
// It is a shift-or automaton: for each byte value it has a byte for each place in a stem, with
// a bit for each bucket, which is clear if one of that bucket's stems has the value there.
type Sieve [256]uint64

// NewSieve returns a Sieve. Making one pays from a few lines on.
func NewSieve() *Sieve {
	var s Sieve
	var anyByte uint64
	bucket := 0
	for stems := range strings.SplitSeq(stemBuckets, "|") {
		for stem := range strings.SplitSeq(stems, ",") {
			lead := stemBytes - len(stem)
			for place := range stemBytes {
				bit := uint64(1) << (8*place + bucket)
				if place < lead {
					anyByte |= bit
				} else {
					s[stem[place-lead]] |= bit
					s[stem[place-lead]&^0x20] |= bit
				}
			}
		}
		bucket++
	}
	for c := range s {
		s[c] = ^(s[c] | anyByte) & (1<<(8*stemBytes) - 1)
	}
	return &s
}

// Sure returns the fact of a line that [Find] grades as [Sure].
func (s *Sieve) Sure(line string) (fact string, ok bool) {
	if text := form.Trim(line); !isEvent(text) && !s.mayAlarm(text) && !hasFailureForm(text) {
		return "", false
	}
	fact, level := Find(line)
	return fact, level == Sure
}

// mayAlarm takes four bytes at a step. A stem's last place moves on through the state's upper half.
func (s *Sieve) mayAlarm(text string) bool {
	state, missed, seen := s[0]<<24|s[0]<<16|s[0]<<8|s[0], ^uint64(0), byte(0)
	for ; len(text) >= 4; text = text[4:] {
		a, b, c, d := text[0], text[1], text[2], text[3]
		state = state<<32 | (s[a]<<24 | s[b]<<16) | (s[c]<<8 | s[d])
		missed, seen = missed&state, seen|a|c
	}
	for _, c := range []byte(text) {
		state = state<<8 | s[c]
		missed, seen = missed&(state|^uint64(0xff<<32)), seen|c
	}
	return missed>>32 != 1<<32-1 || seen >= 0x80 // other scripts are left to Find
}
