package cache

import (
	"iter"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/wring/wring/internal/jsonspan"
	"github.com/wring/wring/internal/terminal"
)

const mostKeysNamed = 40

// atPath picks a part of the JSON in an original, minified. Several values, as
// in JSON Lines, are one array, which a path may name as "..".
func atPath(path string) selector {
	return func(text string) iter.Seq[row] {
		text = terminal.Strip(text)
		var values []string
		for _, span := range jsonspan.Find(text) {
			values = append(values, text[span.Start:span.End])
		}
		if len(values) == 0 {
			return only(remark("the original holds no complete JSON object or array"))
		}
		json := values[0]
		rest, isStream := strings.CutPrefix(path, "..")
		if isStream || len(values) > 1 {
			json = "[" + strings.Join(values, ",") + "]"
		}
		if rest == "" {
			rest = "@this"
		}
		found := gjson.Get(json, rest)
		if !found.Exists() {
			return only(remark("nothing at that path; %s", topLevel(gjson.Parse(json))))
		}
		return jsonRows(gjson.Parse(gjson.Get(found.Raw, "@ugly").Raw))
	}
}

func topLevel(json gjson.Result) string {
	if json.IsArray() {
		return "the top level is an array of " + count(int(json.Get("#").Int()), "item")
	}
	var keys []string
	json.ForEach(func(key, _ gjson.Result) bool {
		keys = append(keys, key.Raw)
		return len(keys) < mostKeysNamed
	})
	return "the top level's keys include " + strings.Join(keys, " ")
}

// jsonRows puts each item of an array of objects or arrays on a line, so that pages break between them.
func jsonRows(json gjson.Result) iter.Seq[row] {
	if !strings.HasPrefix(json.Raw, "[{") && !strings.HasPrefix(json.Raw, "[[") {
		return only(row{text: json.Raw + "\n"})
	}
	return func(yield func(row) bool) {
		items, before := json.Array(), "["
		for i, item := range items {
			after := ",\n"
			if i == len(items)-1 {
				after = "]\n"
			}
			if !yield(row{text: before + item.Raw + after}) {
				return
			}
			before = ""
		}
	}
}
