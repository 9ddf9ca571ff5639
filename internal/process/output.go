package process

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

// stragglerWait is how long children that outlive the command, such as the tee
// of "> >(tee log)", get to finish writing.
const stragglerWait = 250 * time.Millisecond

// stream is one pipe and the text from it that waits to be emitted.
type stream struct {
	r, w    *os.File
	waiting strings.Builder
	marked  bool // the end mark has arrived
	ended   bool // no writer is left
}

// add appends data to what waits, which grows fourfold at a time: by itself a Builder would copy a long output many times.
func (s *stream) add(data []byte) {
	if s.waiting.Cap()-s.waiting.Len() < len(data) {
		s.waiting.Grow(len(data) + 2*s.waiting.Len())
	}
	s.waiting.Write(data)
	s.ended = len(data) == 0
}

// arrival is text read from a stream, or its end if the text is empty. The text lasts until the next arrival is taken.
type arrival struct {
	from *stream
	text []byte
}

// output turns a command's pipes into chunks.
type output struct {
	streams  []*stream // stdout, then stderr if it is apart
	arrivals chan arrival
	closed   chan struct{}
	mark     string
	pace     pace
	emit     func(Chunk)
}

func newOutput(split bool, p pace, emit func(Chunk)) (*output, error) {
	o := &output{
		arrivals: make(chan arrival),
		closed:   make(chan struct{}),
		mark:     fmt.Sprintf("\x00%016x%016x", rand.Uint64(), rand.Uint64()),
		pace:     p,
		emit:     emit,
	}
	for len(o.streams) == 0 || split && len(o.streams) == 1 {
		r, w, err := os.Pipe()
		if err != nil {
			o.close()
			return nil, err
		}
		s := &stream{r: r, w: w}
		o.streams = append(o.streams, s)
		go o.read(s)
	}
	return o, nil
}

func (o *output) read(s *stream) {
	buffer, spare := make([]byte, 64<<10), make([]byte, 64<<10)
	for {
		n, err := s.r.Read(buffer)
		if n == 0 && err == nil {
			continue // an empty write on Windows
		}
		select {
		case o.arrivals <- arrival{s, buffer[:n]}:
			buffer, spare = spare, buffer
		case <-o.closed:
			return
		}
		if n == 0 {
			return
		}
	}
}

func (o *output) close() {
	close(o.closed)
	for _, s := range o.streams {
		s.r.Close()
		s.w.Close()
	}
}

func (o *output) full() bool {
	size := 0
	for _, s := range o.streams {
		size += s.waiting.Len()
	}
	return size >= o.pace.limit
}

// follow emits output at its pace until the command has exited.
func (o *output) follow(exited <-chan struct{}) {
	for {
		var timer <-chan time.Time
		at, paused := o.pace.due()
		if !o.pace.oldest.IsZero() {
			timer = time.After(time.Until(at))
		}
		select {
		case a := <-o.arrivals:
			a.from.add(a.text)
			o.pace.arrived(time.Now())
			if o.full() {
				o.flush(false)
			}
		case <-timer:
			o.flush(paused)
		case <-exited:
			return
		}
	}
}

// flush emits what waits. Unless the command has paused, as at a prompt, an
// unfinished line is kept for the next chunk.
func (o *output) flush(paused bool) {
	o.pace.emitted()
	overflow := o.full()
	for i, s := range o.streams {
		text := s.waiting.String()
		end := len(text)
		if !paused {
			end = cutPoint(text)
		}
		s.waiting.Reset()
		s.waiting.WriteString(text[end:])
		if end > 0 {
			o.emit(Chunk{Text: text[:end], Stderr: i == 1, Overflow: overflow})
		}
		if end < len(text) {
			o.pace.arrived(time.Now())
		}
	}
}

// cutPoint returns the end of the last whole line, or else of the last whole rune.
func cutPoint(text string) int {
	if i := strings.LastIndexByte(text, '\n'); i >= 0 {
		return i + 1
	}
	for i := max(len(text)-utf8.UTFMax+1, 0); i < len(text); i++ {
		if !utf8.FullRuneInString(text[i:]) {
			return i
		}
	}
	return len(text)
}

// drain collects what an exited command left in the pipes, and reports whether
// a background child still holds one. Such a child withholds end of file, and a
// timeout could lose output, so a mark is sent down each pipe: all that the
// command wrote comes before it.
func (o *output) drain() (detached bool) {
	for _, s := range o.streams {
		go func() {
			defer s.w.Close()
			_, _ = s.w.WriteString(o.mark) // on failure the stream ends, which serves as well
		}()
	}
	for slices.ContainsFunc(o.streams, func(s *stream) bool { return !s.marked && !s.ended }) {
		o.collect(<-o.arrivals)
	}
	timeout, late := time.After(stragglerWait), 0
	for slices.ContainsFunc(o.streams, func(s *stream) bool { return !s.ended }) {
		arrivals := o.arrivals
		if late >= o.pace.limit {
			arrivals = nil
		}
		select {
		case a := <-arrivals:
			o.collect(a)
			late += len(a.text)
		case <-timeout:
			o.detach()
			return true
		}
	}
	return false
}

func (o *output) collect(a arrival) {
	s := a.from
	from := max(s.waiting.Len()-len(o.mark), 0)
	s.add(a.text)
	s.marked = s.marked || strings.Contains(s.waiting.String()[from:], o.mark)
}

// detach leaves a reader on each pipe that is still held, or a server started
// in the background would die of SIGPIPE at its next log line.
func (o *output) detach() {
	for _, s := range o.streams {
		sink := exec.Command("cat")
		sink.Stdin = s.r
		if !s.ended && sink.Start() == nil {
			go func() { _ = sink.Wait() }()
		}
	}
}

func (o *output) finish(status int) {
	for i, s := range o.streams {
		before, after, _ := strings.Cut(s.waiting.String(), o.mark)
		o.emit(Chunk{Text: before + after, Stderr: i == 1, Final: true, Status: status})
	}
}
