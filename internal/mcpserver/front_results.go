package mcpserver

import (
	"context"
	"encoding/json"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/wring/wring/compress"
)

func (s *service) withExpandTool(list []byte) []byte {
	if gjson.GetBytes(list, "nextCursor").String() != "" || gjson.GetBytes(list, `tools.#(name=="`+compress.ExpandToolName+`")`).Exists() {
		return list
	}
	if longer, err := sjson.SetBytes(list, "tools.-1", s.expandTool().definition()); err == nil {
		return longer
	}
	return list
}

// withViews leaves alone an error, and every block that is not text or is meant for the user only.
func (s *service) withViews(ctx context.Context, call gjson.Result, result []byte) []byte {
	content := gjson.GetBytes(result, "content")
	if !content.IsArray() || gjson.GetBytes(result, "isError").Bool() {
		return result
	}
	argument := func(names ...string) string {
		for _, name := range names {
			if value := call.Get("arguments." + name); value.Type == gjson.String {
				return value.Str
			}
		}
		return ""
	}
	// The path keeps a source file exact.
	in := compress.Input{Path: argument("path", "file_path", "filePath", "filename", "relative_path", "paths.0"), Command: argument("command")}
	show, changed := s.viewer(ctx, call.Get("name").String(), ""), false
	var blocks []json.RawMessage
	for _, block := range content.Array() {
		raw, audience := []byte(block.Raw), block.Get("annotations.audience")
		if in.Text = block.Get("text").Str; block.Get("type").Str == "text" && (!audience.Exists() || audience.Get(`#(=="assistant")`).Exists()) {
			if view := show(in); view != in.Text && (!isJSONArray(view) || isJSONArray(in.Text)) {
				if shorter, err := sjson.SetBytes(raw, "text", view); err == nil {
					raw, changed = shorter, true
				}
			}
		}
		blocks = append(blocks, raw)
	}
	if !changed {
		return result
	}
	if shorter, err := sjson.SetBytes(result, "content", blocks); err == nil {
		return shorter
	}
	return result
}
