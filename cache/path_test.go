package cache_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/wring/wring/cache"
)

func TestPath(t *testing.T) {
	const doc = "HTTP/1.1 200 OK\r\n\r\n{\r\n  \"id\": 18446744073709551615,\r\n  \"a.b\": \"x  y\",\r\n  \"rows\": [{\"n\": 1.50}, {\"n\": null}]\r\n}\r\n"
	const lines = "\ufeff{\"n\":1}\npanic: [oops\n\x1b[1m{\"n\":2}\x1b[0m{\"n\":3}\n{\"n\":\"cut\n"
	for _, c := range []struct{ text, path, want string }{
		{doc, "id", "18446744073709551615\n"},
		{doc, `a\.b`, "\"x  y\"\n"},
		{doc, "rows.#.n", "[1.50,null]\n"},
		{doc, "rows.#", "2\n"},
		{doc, "rows", "[{\"n\":1.50},\n{\"n\":null}]\n"},
		{doc, "..0.rows.1.n", "null\n"},
		{doc, "row", "[nothing at that path; the top level's keys include \"id\" \"a.b\" \"rows\"]\n"},
		{lines, "..#.n", "[1,2,3]\n"},
		{lines, "#(n>2)", "{\"n\":3}\n"},
		{lines, "..", "[{\"n\":1},\n{\"n\":2},\n{\"n\":3}]\n"},
		{lines, "n", "[nothing at that path; the top level is an array of 3 items]\n"},
		{"{\"n\":", "n", "[the original holds no complete JSON object or array]\n"},
	} {
		if got, err := selectFrom(t, c.text, cache.Query{Path: c.path}); got != c.want || err != nil {
			t.Errorf("path %s gives %q, %v; want %q", c.path, got, err, c.want)
		}
	}
	if _, err := selectFrom(t, doc, cache.Query{Path: "id", Lines: cache.Range{From: 2}}); !errors.Is(err, cache.ErrBadQuery) {
		t.Errorf("a path with lines gives %v", err)
	}
}

func TestPathsThatCouldExhaustMemoryAreRefused(t *testing.T) {
	for _, path := range []string{
		strings.Repeat("[@this,@this]|", 30) + "0", strings.Repeat("@tostr.", 60) + "@this", "s.@fromstr.@valid", `@pretty:{"indent":"    "}`,
		strings.Repeat("[", 2000), "[" + strings.Repeat("@this,", 100) + "s]",
		strings.Repeat("[@this,@this)|", 3) + "0", strings.Repeat(`{@this,"}":@this).`, 3) + "0", "@group", "@dig:[@this,@this]",
		strings.Repeat("[@this,@this]|#( ", 3) + "s)))",
	} {
		if _, err := selectFrom(t, `{"s":"[1]"}`, cache.Query{Path: path}); !errors.Is(err, cache.ErrBadQuery) {
			t.Errorf("%.40s: %v", path, err)
		}
	}
	for _, path := range []string{"items[0].tags[0].n", "items.#.tags|@flatten|@flatten|0", "{a.{b,c},d.{e,f},g.[h]}"} {
		if _, err := selectFrom(t, `{"s":1}`, cache.Query{Path: path}); err != nil {
			t.Errorf("%s: %v", path, err)
		}
	}
	if got, err := selectFrom(t, `{"s":"[1]"}`, cache.Query{Path: "{s,\"n\":s.@fromstr.0}"}); !strings.Contains(got, `{"s":"[1]","n":1}`) {
		t.Error(got, err)
	}
}
