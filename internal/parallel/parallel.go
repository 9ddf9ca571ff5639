// Package parallel spreads a scan of a large text over the cores.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// The parts depend on the size alone, so that results are the same on every machine.
const maxParts = 8

// Map splits 0..n into parts of at least minSize, and returns work's result for each, in order.
// There is always one part or more.
func Map[T any](n, minSize int, work func(from, to int) T) []T {
	parts := min(maxParts, n/minSize)
	if parts <= 1 {
		return []T{work(0, n)}
	}
	results := make([]T, parts)
	Each(parts, func(i int) { results[i] = work(n*i/parts, n*(i+1)/parts) })
	return results
}

// Each calls work with each number from 0 to n-1, and waits. If work panics, so does Each, in the caller's goroutine.
func Each(n int, work func(i int)) {
	var next atomic.Int32
	run := func() bool {
		for i := int(next.Add(1) - 1); i < n; i = int(next.Add(1) - 1) {
			work(i)
		}
		return true
	}
	var helpers []func() bool
	for len(helpers)+1 < n && len(helpers)+1 < runtime.GOMAXPROCS(0) {
		helpers = append(helpers, Start(run))
	}
	run()
	for _, wait := range helpers {
		wait()
	}
}

// Start runs work in the background. The function that it returns waits for the result, or panics as work did.
func Start[T any](work func() T) (wait func() T) {
	once := sync.OnceValue(work)
	go func() {
		defer func() { _ = recover() }() // wait repeats the panic
		once()
	}()
	return once
}
