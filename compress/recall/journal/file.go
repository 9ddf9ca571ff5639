package journal

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/wring/wring/compress/recall"
	"github.com/wring/wring/internal/transcript"
)

const (
	sessionSuffix = ".session"
	notesFile     = "notes"
	// derivedPrefix starts the names of files that can be rebuilt, and that go when any session does.
	derivedPrefix = "index"
	maxFileBytes  = 64 << 20
)

// A record is one line of a file: an entry, or a checkpoint.
type record struct {
	recall.Entry
	Checkpoint string `json:"checkpoint,omitempty"`
	Name       string `json:"name,omitempty"`
}

// encode writes a command that stated nothing, which is most records, by hand: a hook is a new process,
// and encoding/json would take longer to learn the types than all the rest of the append.
func (r record) encode() ([]byte, error) {
	if r.Run == nil || r.Run.Process != "" || r.Run.Running || r.Facts != nil || r.Plan || r.Checkpoint != "" {
		return json.Marshal(r)
	}
	quote := transcript.Quote
	line := `{"time":"` + r.Time.Format(time.RFC3339Nano) + `","session":` + quote(r.Session) + `,"source":` + quote(string(r.Source))
	if r.Ref != "" || r.Call != "" {
		line += `,"ref":` + quote(string(r.Ref)) + `,"call":` + quote(r.Call)
	}
	line += `,"run":{"job":` + quote(r.Run.Job)
	out, separator, end := []byte(line), `,"targets":[`, "}}"
	for _, target := range r.Run.Targets {
		out, separator, end = append(out, separator+quote(target)...), ",", "]}}"
	}
	return append(out, end...), nil
}

func (p *Project) sessionPath(session string) string {
	return filepath.Join(p.dir, hashed(session)+sessionSuffix)
}

func (p *Project) appendTo(session string, records ...record) error {
	if session == "" {
		return errors.New("memory needs a session")
	}
	name := cleanName(session)
	for i := range records {
		records[i].Session = name
	}
	return p.append(p.sessionPath(session), records)
}

// append needs no lock, as it is one write to a file opened for appending. Each record starts a
// line, so one that a crash cut short does not damage the next.
func (p *Project) append(path string, records []record) error {
	if len(records) == 0 {
		return nil
	}
	var lines []byte
	for _, r := range records {
		line, err := r.encode()
		if err != nil {
			return err
		}
		lines = append(append(lines, '\n'), line...)
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if errors.Is(err, fs.ErrNotExist) {
		p.sweep()
		if err = os.MkdirAll(p.dir, 0o700); err == nil {
			file, err = os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
		}
	}
	if err != nil {
		return fmt.Errorf("recording memory: %w", err)
	}
	info, err := file.Stat()
	if err == nil && info.Size()+int64(len(lines)) > maxFileBytes {
		err = fmt.Errorf("%w of %d MiB for a session", ErrFull, maxFileBytes>>20)
	}
	if err == nil {
		_, err = file.Write(lines)
	}
	return errors.Join(err, file.Close())
}

// read passes over damaged lines. A file that is missing is empty.
func read(path string) ([]record, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var records []record
	for line := range bytes.Lines(data) {
		var r record
		if json.Unmarshal(line, &r) == nil {
			records = append(records, r)
		}
	}
	return records, err
}
