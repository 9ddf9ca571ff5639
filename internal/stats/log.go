package stats

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
	"time"

	"github.com/tidwall/gjson"
)

// Retention is how long records are kept.
const Retention = 90 * day

const (
	day = 24 * time.Hour
	// Each UTC day has a file of JSON lines, so that expiry is removing files.
	fileLayout  = time.DateOnly + ".jsonl"
	version     = 1
	recordStart = `{"v":`
)

type line struct {
	Version int `json:"v"`
	Record
}

// Append adds r to the statistics in the state folder dir. Many processes may
// call it at once: a record is a single appending write.
func Append(dir string, r Record) error {
	if r.Time.IsZero() {
		r.Time = time.Now()
	}
	r.Time = r.Time.UTC().Truncate(time.Second)
	r.Session, r.Tool, r.CallID, r.Model = label(r.Session), label(r.Tool), label(r.CallID), label(r.Model)
	r.Command = reduce(r.Command)
	file, err := openDay(filepath.Join(dir, "stats"), r.Time)
	if err != nil {
		return err
	}
	_, err = file.Write(r.line())
	return errors.Join(err, file.Close())
}

// line writes r as its tags say. Setting up encoding/json's reflection would be a tenth of a short call's work.
func (r Record) line() []byte {
	b := strconv.AppendInt(append(make([]byte, 0, 256), recordStart...), version, 10)
	text := func(key, value string) {
		if value != "" {
			b = gjson.AppendJSONString(append(b, `,"`+key+`":`...), value)
		}
	}
	number := func(key string, value int) {
		if value != 0 {
			b = strconv.AppendInt(append(b, `,"`+key+`":`...), int64(value), 10)
		}
	}
	text("time", r.Time.Format(time.RFC3339))
	text("session", r.Session)
	text("source", string(r.Source))
	text("tool", r.Tool)
	text("command", r.Command)
	text("call_id", r.CallID)
	number("baseline", r.Baseline)
	number("shown", r.Shown)
	number("expanded", r.Expanded)
	text("ref", string(r.Ref))
	text("passthrough", string(r.Passthrough))
	text("model", r.Model)
	if r.IsRequest() {
		usage, _ := json.Marshal(r.Usage) // numbers alone
		b = append(append(b, `,"usage":`...), usage...)
	}
	return append(b, "}\n"...)
}

// openDay also removes expired days, when it has to start a new one.
func openDay(folder string, t time.Time) (*os.File, error) {
	path := filepath.Join(folder, t.Format(fileLayout))
	// Regular files ignore O_NONBLOCK, and it spares package os four system calls.
	if file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|syscall.O_NONBLOCK, 0); !errors.Is(err, fs.ErrNotExist) {
		return file, err
	}
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return nil, err
	}
	expired, _, _ := days(folder, time.Now().Add(-Retention))
	for _, path := range expired {
		_ = os.Remove(path) // tomorrow's first record tries again
	}
	return os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
}

// days returns the files of the days that had ended by t, and the others, oldest first.
func days(folder string, t time.Time) (before, after []string, err error) {
	entries, err := os.ReadDir(folder)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil, nil
	}
	for _, entry := range entries {
		switch start, err := time.Parse(fileLayout, entry.Name()); {
		case err != nil:
		case start.Add(day).After(t):
			after = append(after, filepath.Join(folder, entry.Name()))
		default:
			before = append(before, filepath.Join(folder, entry.Name()))
		}
	}
	return before, after, err
}

// Read calls visit with each record in dir from since on, in the order of writing.
// It returns how many lines it skipped, as damaged or of an unknown version.
func Read(dir string, since time.Time, visit func(Record)) (skipped int, err error) {
	_, paths, err := days(filepath.Join(dir, "stats"), since)
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) { // another process may just have expired it
			return skipped, err
		}
		for text := range bytes.Lines(data) {
			// A full disk can leave half a record, to which the next is then joined.
			if start := bytes.LastIndex(text, []byte(recordStart)); start > 0 {
				text, skipped = text[start:], skipped+1
			}
			var l line
			if json.Unmarshal(text, &l) != nil || l.Version != version {
				skipped++
			} else if !l.Time.Before(since) {
				visit(l.Record)
			}
		}
	}
	return skipped, err
}
