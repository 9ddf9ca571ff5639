package rle

import (
	"errors"
	"fmt"
	"hash/maphash"
	"slices"
	"strconv"
	"strings"
)

const (
	// MaxPeriod is the longest block, in lines, whose repeats are found.
	MaxPeriod = 64
	// MaxDecoded is the most bytes that Decode returns.
	MaxDecoded = 1 << 30
)

// ErrMalformed matches Decode's errors.
var ErrMalformed = errors.New("rle: malformed text")

// A Run is a block of Period lines that stands Rounds times in a row, from line Start.
type Run struct{ Start, Period, Rounds int }

// End returns the index of the line after the run.
func (r Run) End() int { return r.Start + r.Period*r.Rounds }

// Marker returns the text that follows the first round's last line, in place of the other rounds.
func (r Run) Marker() string {
	if r.Period == 1 {
		return " [x" + strconv.Itoa(r.Rounds) + "]"
	}
	return " [last " + strconv.Itoa(r.Period) + " lines x" + strconv.Itoa(r.Rounds) + "]"
}

// Runs returns, in order, the runs in lines that are longer than their marker. It takes linear time.
func Runs(lines []string) []Run {
	var runs []Run
	toTwin := twinDistances(lines)
	for i := 0; i < len(lines); {
		best := Run{i, 1, 1}
		for period := int(toTwin[i]); period <= MaxPeriod && i+2*period <= len(lines); period += int(toTwin[i+period]) {
			if best.Rounds > 1 && period%best.Period == 0 && i+2*period <= best.End() {
				continue // the same run again, with a longer period
			}
			end := i + period
			for end < len(lines) && lines[end] == lines[end-period] {
				end++
			}
			if run := (Run{i, period, (end - i) / period}); run.Rounds > 1 && run.End() > best.End() {
				best = run
			}
		}
		if best.Rounds > 1 && size(lines[i+best.Period:best.End()]) > 2*len(best.Marker()) {
			runs = append(runs, best)
			i = best.End()
		} else {
			i++
		}
	}
	return runs
}

// twinDistances returns how far on from each line the next lies that may equal it, or more than MaxPeriod.
func twinDistances(lines []string) []uint8 {
	distances := make([]uint8, len(lines))
	var next [1024]int32 // by hash; 0 for none
	seed := maphash.MakeSeed()
	for i, line := range slices.Backward(lines) {
		twin := &next[maphash.String(seed, line)%uint64(len(next))]
		if distances[i] = MaxPeriod + 1; *twin > 0 {
			distances[i] = uint8(min(int(*twin)-i, MaxPeriod+1))
		}
		*twin = int32(i)
	}
	return distances
}

func size(lines []string) int {
	n := len(lines)
	for _, line := range lines {
		n += len(line)
	}
	return n
}

// Encode writes each run in text once, with a marker such as " [x12]" or " [last 3 lines x4]".
func Encode(text string) string {
	lines := strings.Split(text, "\n")
	var out []string
	literal := func(lines []string) {
		for _, line := range lines {
			if _, _, marked := cutMarker(line); marked {
				line += Run{Period: 1, Rounds: 1}.Marker()
			}
			out = append(out, line)
		}
	}
	at := 0
	for _, run := range Runs(lines) {
		last := run.Start + run.Period - 1
		literal(lines[at:last])
		out, at = append(out, lines[last]+run.Marker()), run.End()
	}
	literal(lines[at:])
	return strings.Join(out, "\n")
}

// Decode returns the text that Encode was given.
func Decode(encoded string) (string, error) {
	var out []byte
	var starts []int // of the lines since the last run
	number := 0
	for line := range strings.SplitSeq(encoded, "\n") {
		number++
		line, run, marked := cutMarker(line)
		starts = append(starts, len(out))
		out = append(append(out, line...), '\n')
		if !marked || run.Period == 1 && run.Rounds == 1 {
			continue
		}
		if run.Period > len(starts) {
			return "", fmt.Errorf("%w: line %d repeats %d lines, but only %d precede it", ErrMalformed, number, run.Period, len(starts))
		}
		block := out[starts[len(starts)-run.Period]:]
		if run.Rounds-1 > (MaxDecoded-len(out))/len(block) {
			return "", fmt.Errorf("%w: line %d expands past %d bytes", ErrMalformed, number, MaxDecoded)
		}
		for range run.Rounds - 1 {
			out = append(out, block...)
		}
		starts = starts[:0]
	}
	return string(out[:len(out)-1]), nil
}

func cutMarker(line string) (text string, run Run, ok bool) {
	open := strings.LastIndex(line, " [")
	if open < 0 || !strings.HasSuffix(line, "]") {
		return line, run, false
	}
	period, rounds, _ := strings.Cut(line[open+2:len(line)-1], "x")
	run.Rounds, _ = strconv.Atoi(rounds)
	if run.Period = 1; period != "" {
		run.Period, _ = strconv.Atoi(strings.TrimSuffix(strings.TrimPrefix(period, "last "), " lines "))
	}
	if run.Period < 1 || run.Rounds < 1 || run.Marker() != line[open:] {
		return line, run, false
	}
	return line[:open], run, true
}
