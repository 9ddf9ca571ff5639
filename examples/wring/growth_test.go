package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/wring/wring/cache"
	"github.com/wring/wring/cache/diskstore"
	"github.com/wring/wring/internal/corpus"
)

// words returns size bytes of made-up words, with a separator after every third.
func words(size int, separator byte) string {
	random, text := rand.New(rand.NewPCG(1, 1)), []byte("12345 ")
	for n := 1; len(text) < size; n++ {
		for range 3 + random.IntN(7) {
			text = append(text, 'a'+byte(random.IntN(26)))
		}
		if text = append(text, ' '); n%3 == 0 {
			text[len(text)-1] = separator
		}
	}
	return string(text)
}

// BenchmarkTenfold reports how much longer the whole process takes on ten times the input.
func BenchmarkTenfold(b *testing.B) {
	argv := []string{filepath.Join(build(b, "."), "wring"), "compress"}
	run := func(name string, text func(size int) string) {
		for _, size := range []int{100_000, 1_000_000, 10_000_000} {
			b.Run(fmt.Sprintf("%s/%dKB", name, size/1000), func(b *testing.B) {
				compare(b, rival{"", argv, b.TempDir(), fresh(text(10 * size))}, rival{"a-tenth", argv, b.TempDir(), fresh(text(size))})
			})
		}
	}
	for _, sample := range corpus.Samples() {
		run(sample.Kind, sample.Text)
	}
	run("one-line", func(size int) string { return words(size, ' ') })
	run("distinct", func(size int) string { return words(size, '\n') })
	run("nested", func(size int) string { return strings.Repeat(`{"a":`, size/6) + "12345" + strings.Repeat("}", size/6) })
}

// BenchmarkLargeStore times a call that stores a new original beside 100,000 others, against one on an
// empty store. In the full store it also has to evict.
func BenchmarkLargeStore(b *testing.B) {
	const originals = 100_000
	argv, home := []string{filepath.Join(build(b, "."), "wring"), "compress", "--budget", "200"}, b.TempDir()
	store := diskstore.Open(home, cache.Limits{})
	for n := range originals {
		if _, err := store.Put(b.Context(), cache.Original{Text: strconv.Itoa(n)}); err != nil {
			b.Fatal(err)
		}
	}
	for _, name := range []string{"roomy", "full"} {
		b.Run(name, func(b *testing.B) {
			empty, text := b.TempDir(), fresh(name+"\n"+corpus.Logs()[1].Text(2_000))
			for _, dir := range []string{home, empty} {
				if name == "full" {
					preset := fmt.Appendf(nil, "store.size_mib = %d", originals*4096>>20)
					if err := os.WriteFile(filepath.Join(dir, "preset.toml"), preset, 0o600); err != nil {
						b.Fatal(err)
					}
				}
			}
			var sums [2]time.Duration
			for i, times := range compare(b, rival{"", argv, home, text}, rival{"empty", argv, empty, text}) {
				for _, took := range times {
					sums[i] += took
				}
			}
			b.ReportMetric(float64(sums[0])/float64(sums[1]), "x-empty-mean")
			if status, err := diskstore.Open(empty, cache.Limits{}).Status(b.Context()); err != nil || status.Entries != b.N {
				b.Fatalf("%d calls stored %d originals: %v", b.N, status.Entries, err)
			}
		})
	}
}
