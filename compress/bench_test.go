package compress_test

import (
	"testing"

	"github.com/wring/wring/compress"
	"github.com/wring/wring/internal/corpus"
)

// BenchmarkCores runs one engine from every core. Compare the results of -cpu 1,2.
func BenchmarkCores(b *testing.B) {
	engine, text := newEngine(b), corpus.Samples()[0].Text(20_000)
	b.SetBytes(int64(len(text)))
	b.RunParallel(func(pb *testing.PB) {
		for pb.Next() {
			if _, err := engine.Compress(b.Context(), compress.Input{Text: text}); err != nil {
				b.Error(err)
			}
		}
	})
}
