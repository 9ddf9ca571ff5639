package mcpserver

import (
	"fmt"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/wring/wring/cache"
	"github.com/wring/wring/cache/diskstore"
	"github.com/wring/wring/compress"
)

// BenchmarkCall times a call of a server in another process, the client's own work included, against the library's on the same kind of store.
func BenchmarkCall(b *testing.B) {
	engine, err := compress.New(compress.WithStore(diskstore.Open(b.TempDir(), cache.Limits{})))
	if err != nil {
		b.Fatal(err)
	}
	for _, transport := range []string{"stdio", "http"} {
		for _, kilobytes := range []int{2, 100, 10_000} {
			b.Run(fmt.Sprintf("%s/%dKB", transport, kilobytes), func(b *testing.B) {
				var through mcp.Transport = &mcp.CommandTransport{Command: command(b, b.TempDir())}
				if transport == "http" {
					through = &mcp.StreamableClientTransport{Endpoint: listen(b, command(b, b.TempDir(), "--http", "0"))}
				}
				c, text := connect(b, through, nil), logText(kilobytes*1000/54)
				var library, served time.Duration
				for b.Loop() {
					start := time.Now()
					want := engine.CompressOrPassthrough(b.Context(), compress.Input{Text: text}).Text
					library += time.Since(start)
					start = time.Now()
					if got := c.call("wring_compress", arguments{"text": text}); got != want {
						b.Fatal(got)
					}
					served += time.Since(start)
				}
				b.ReportMetric(float64(served)/float64(b.N), "ns/op")
				b.ReportMetric(float64(library)/float64(b.N), "library-ns/op")
				b.ReportMetric(float64(served)/float64(library), "x-library")
			})
		}
	}
}
