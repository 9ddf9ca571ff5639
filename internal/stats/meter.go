package stats

import (
	"github.com/wring/wring/budget/tokens"
	"github.com/wring/wring/compress"
	"github.com/wring/wring/internal/parallel"
)

// UsualHostBytes is how much of a command's output to credit when the host is unknown. It is Claude Code's limit.
const UsualHostBytes = 30_000

// A Meter makes the records of one call, for a host that shows only the start of its output.
type Meter struct {
	rawRoom, viewRoom int
	baseline          func() int // of the first stretch, if Expect was told of it
}

// NewMeter returns a Meter for a host that shows at most that many bytes.
func NewMeter(hostBytes int) *Meter { return &Meter{rawRoom: hostBytes, viewRoom: hostBytes} }

// Expect tells a new Meter how its first stretch starts, so that it can count while the view is made.
func (m *Meter) Expect(start string) {
	if len(start) > m.rawRoom {
		shown := start[:m.rawRoom]
		m.baseline = parallel.Start(func() int { return tokens.Count(shown) })
	}
}

// View is the package's View for the call's next stretch of output, without what the host would cut.
// Of in.Text, it needs no more than one byte past the host's limit.
func (m *Meter) View(source Source, in compress.Input, res compress.Result) Record {
	r := View(source, in, res)
	sameRoom := m.rawRoom == m.viewRoom
	if m.baseline != nil {
		r.Baseline, m.rawRoom, m.baseline = m.baseline(), 0, nil
	} else {
		r.Baseline = take(&m.rawRoom, in.Text, res.TokensBefore)
	}
	switch {
	case res.Passthrough == "":
		r.Shown = take(&m.viewRoom, res.Text, res.TokensAfter)
	case sameRoom && res.TokensAfter == res.TokensBefore:
		r.Shown, m.viewRoom = r.Baseline, m.rawRoom
	default: // res has no text if the input streamed through
		r.Shown = take(&m.viewRoom, in.Text, res.TokensAfter)
	}
	return r
}

// take returns the tokens of as much of text as there is room for, given those of all of it.
func take(room *int, text string, all int) int {
	fits := min(*room, len(text))
	*room -= fits
	if fits < len(text) {
		return tokens.Count(text[:fits])
	}
	return all
}
