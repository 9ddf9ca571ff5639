// Package bounded reads input that has a size limit.
package bounded

import (
	"io"
	"io/fs"
	"unsafe"
)

// ReadAll reads up to one byte more than limit. It copies less than io.ReadAll: a file gets
// a buffer of its size, and else the buffer grows in large steps, whose unused part takes no memory.
func ReadAll(r io.Reader, limit int) ([]byte, error) {
	size := min(16<<10, limit+1)
	if file, ok := r.(fs.File); ok {
		if info, err := file.Stat(); err == nil && info.Size() > 0 {
			size = int(min(info.Size(), int64(limit))) + 1
		}
	}
	data := make([]byte, 0, size)
	for len(data) <= limit {
		if len(data) == cap(data) {
			next := max(min(cap(data)*32, 16<<20), cap(data)*8)
			data = append(make([]byte, 0, min(next, limit+1)), data...)
		}
		n, err := r.Read(data[len(data):cap(data)])
		if data = data[:len(data)+n]; err == io.EOF {
			break
		} else if err != nil {
			return data, err
		}
	}
	return data, nil
}

// ReadString is ReadAll for text, which it does not copy again.
func ReadString(r io.Reader, limit int) (string, error) {
	data, err := ReadAll(r, limit)
	return unsafe.String(unsafe.SliceData(data), len(data)), err // nothing else holds data
}
