package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wring/wring/internal/corpus"
)

func build(t testing.TB, packages ...string) (dir string) {
	dir = t.TempDir()
	cmd := exec.Command("go", append([]string{"build", "-o", dir}, packages...)...)
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return dir
}

// A rival is a program, with the state folder and the input of each round.
type rival struct {
	name string
	argv []string
	home string
	text func(round int) string
}

// compare pipes each rival its text in turn, and reports the first's median time over each other's.
func compare(b *testing.B, rivals ...rival) (times [][]time.Duration) {
	times = make([][]time.Duration, len(rivals))
	for round := 0; b.Loop(); round++ {
		for i, r := range rivals {
			cmd := exec.Command(r.argv[0], r.argv[1:]...)
			cmd.Dir, cmd.Env = r.home, []string{"HOME=" + r.home, "WRING_HOME=" + r.home}
			cmd.Stdin, cmd.Stdout = strings.NewReader(r.text(round)), io.Discard
			start := time.Now()
			if err := cmd.Run(); err != nil {
				b.Fatal(r.argv, err)
			}
			times[i] = append(times[i], time.Since(start))
		}
	}
	median := func(i int) float64 { return float64(slices.Sorted(slices.Values(times[i]))[len(times[i])/2]) }
	b.ReportMetric(median(0), "ns/op")
	for i := 1; i < len(rivals); i++ {
		b.ReportMetric(median(0)/median(i), "x-"+rivals[i].name)
	}
	return times
}

// onOneText makes rivals of programs that get the same text.
func onOneText(b *testing.B, text func(round int) string, programs ...[]string) (rivals []rival) {
	for _, argv := range programs {
		rivals = append(rivals, rival{filepath.Base(argv[0]), argv, b.TempDir(), text})
	}
	return rivals
}

// fresh changes text's first digits in each round, so that the store has not seen it.
func fresh(text string) func(round int) string {
	return func(round int) string {
		changed := []byte(text)
		for i := 0; i < len(changed) && round > 0; i++ {
			if changed[i]-'0' < 10 {
				changed[i], round = '0'+(changed[i]-'0'+byte(round%10))%10, round/10
			}
		}
		return string(changed)
	}
}

// withPeers returns wring compress, a program that copies its input and, if it is on PATH, squeez.
func withPeers(b *testing.B) [][]string {
	bin := build(b, ".", "./testdata/copy")
	programs := [][]string{{filepath.Join(bin, "wring"), "compress"}, {filepath.Join(bin, "copy")}}
	if squeez, err := exec.LookPath("squeez"); err == nil {
		programs = append(programs, []string{squeez, "filter", "docker"})
	}
	return programs
}

// BenchmarkCompress times the whole process, store included.
func BenchmarkCompress(b *testing.B) {
	programs := withPeers(b)
	for _, size := range []int{2_000, 100_000, 10_000_000} {
		for _, sample := range corpus.Samples() {
			b.Run(fmt.Sprintf("%dKB/%s", size/1000, sample.Kind), func(b *testing.B) {
				compare(b, onOneText(b, fresh(sample.Text(size)), programs...)...)
			})
		}
	}
}

// BenchmarkLogs is BenchmarkCompress on 10 MB of each server's log.
func BenchmarkLogs(b *testing.B) {
	programs := withPeers(b)
	for _, log := range corpus.Logs() {
		b.Run(log.Kind, func(b *testing.B) { compare(b, onOneText(b, fresh(log.Text(10_000_000)), programs...)...) })
	}
}

// BenchmarkHook times Claude Code's hook on a shell command's output, in one long session.
func BenchmarkHook(b *testing.B) {
	bin := build(b, ".", "./testdata/copy")
	for _, size := range []int{2_000, 25_000, 10_000_000} {
		for _, sample := range corpus.Samples() {
			b.Run(fmt.Sprintf("%dKB/%s", size/1000, sample.Kind), func(b *testing.B) {
				text := fresh(sample.Text(size))
				payload := func(round int) string {
					stdout, _ := json.Marshal(text(round))
					return fmt.Sprintf(`{"session_id":"s","cwd":".","hook_event_name":"PostToolUse","tool_name":"Bash","tool_use_id":"t%d",`+
						`"tool_input":{"command":"./step %[1]d"},"tool_response":{"stdout":%s,"stderr":"","interrupted":false}}`, round, stdout)
				}
				compare(b, onOneText(b, payload, []string{filepath.Join(bin, "wring"), "hook", "claude"}, []string{filepath.Join(bin, "copy")})...)
			})
		}
	}
}
