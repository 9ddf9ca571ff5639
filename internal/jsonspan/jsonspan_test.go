package jsonspan_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/wring/wring/internal/jsonspan"
)

func TestFind(t *testing.T) {
	long := `["` + strings.Repeat("x", 200) + `"]`
	for text, want := range map[string][]string{
		"\ufeff  {\"a\":\"}\\\"\"}\r\n":                     {`{"a":"}\""}`},
		"head\n{}{\"a\":1}\n[\n{}\n]\n":                     {"{}", `{"a":1}`, "[\n{}\n]"},
		"[1] 4242\nsaid {}\n  {}\n":                         nil,
		"[open\n{\"cut\n{\"a\":1\n{}\n":                     {"{}"},
		"[\n{\"a\":1},\n{\"a\":2}\n":                        nil,
		long + long + "200":                                 {long, long},
		strings.Repeat("[", 101) + strings.Repeat("]", 101): nil,
	} {
		var got []string
		for _, span := range jsonspan.Find(text) {
			got = append(got, text[span.Start:span.End])
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q holds %q, want %q", text, got, want)
		}
	}
}

func FuzzFind(f *testing.F) {
	f.Add("x\n{\"a\":[1,\"\\\"\"]}{}\n[\n")
	f.Fuzz(func(t *testing.T, text string) {
		end := 0
		for _, span := range jsonspan.Find(text) {
			if span.Start < end || !json.Valid([]byte(text[span.Start:span.End])) {
				t.Fatalf("%v is not a value after %d", span, end)
			}
			end = span.End
		}
	})
}

func nested(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }

func TestValidBoundsTheDepth(t *testing.T) {
	if !jsonspan.Valid(nested(10_000)) || jsonspan.Valid(nested(10_001)) || !jsonspan.Valid(`["\"`+nested(20_000)+`"]`) {
		t.Error("only brackets outside strings count, and 10,000 of them may be open")
	}
}

func FuzzValid(f *testing.F) {
	f.Add(`{"a":["\\",1]}`)
	f.Fuzz(func(t *testing.T, text string) {
		if padded := text + strings.Repeat(" ", 10_000); jsonspan.Valid(padded) != json.Valid([]byte(padded)) {
			t.Errorf("%q: encoding/json disagrees", text)
		}
	})
}
