package corpus

import (
	"math/rand/v2"
	"strings"
)

// A Sample is a kind of text that benchmarks need at any size.
type Sample struct{ Kind, file string }

// Samples returns one of each kind that the speed figures cover.
func Samples() []Sample {
	return []Sample{
		{"log", Outputs + "/log/redis"}, {"test", Outputs + "/test/go-v-one-in-960"}, {"json", Outputs + "/json/ndjson-log"},
		{"source", Outputs + "/read/go-source-long"}, {"search", Outputs + "/fs/grep-large"}, {"prose", Outputs + "/read/readme"},
	}
}

// Logs returns the logs of four servers. The Kind of each is the server's name.
func Logs() []Sample {
	return []Sample{
		{"redis", Outputs + "/log/redis"}, {"http-server", Outputs + "/log/http-server"},
		{"nginx", Fresh + "/log/nginx"}, {"postgres", Fresh + "/log/postgres"},
	}
}

// Text returns whole lines of real output, at most size bytes of them. Where the output is
// too short it goes round again with other digits, so that no stretch repeats exactly.
func (s Sample) Text(size int) string {
	output, _ := files.ReadFile("testdata/" + s.file + "/output.txt")
	random := rand.New(rand.NewPCG(1, 1))
	text := append(make([]byte, 0, size+len(output)), output...)
	for len(text) < size {
		for i, c := range output {
			if isDigit := func(at int) bool { return at >= 0 && output[at]-'0' < 10 }; isDigit(i) && isDigit(i-1) && isDigit(i-2) && isDigit(i-3) {
				c = '0' + byte(random.IntN(10))
			}
			text = append(text, c)
		}
	}
	cut := string(text[:size])
	return cut[:strings.LastIndexByte(cut, '\n')+1]
}
