package hook

import (
	"os"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/wring/wring/compress"
)

// set puts a string at path in a JSON object, which may be empty. The paths are ours, so it cannot fail.
func set(object, path, value string) string {
	object, _ = sjson.Set(object, path, value)
	return object
}

// setRaw is set for a value that is JSON already.
func setRaw(object, path, value string) string {
	object, _ = sjson.SetRaw(object, path, value)
	return object
}

// take returns the string at path, and the object with an empty one in its place.
// Each later read or change of the object would else scan it again.
func take(object gjson.Result, path string) (text string, rest gjson.Result) {
	value := gjson.Get(object.Raw, path)
	if value.Type != gjson.String {
		return "", object
	}
	return value.Str, gjson.Parse(object.Raw[:value.Index] + `""` + object.Raw[value.Index+len(value.Raw):])
}

// hookContext is how Claude Code takes a notice, and the hosts that follow its format.
func hookContext(eventName string) func(reply, notice string) string {
	return func(reply, notice string) string {
		return set(set(reply, "hookSpecificOutput.hookEventName", eventName), "hookSpecificOutput.additionalContext", notice)
	}
}

// noticeAt is for a host that takes a notice in one field.
func noticeAt(field string) func(reply, notice string) string {
	return func(reply, notice string) string { return set(reply, field, notice) }
}

// mcpText returns the text of an MCP result's blocks, and a function that gives the blocks with a
// view in its place. Several texts among images have no text: joining them would part each from its image.
func mcpText(content gjson.Result) (text string, with func(view string) string) {
	blocks, at := content.Array(), 0
	var texts []string
	for i, block := range blocks {
		if block.Get("type").Str == "text" {
			texts, at = append(texts, block.Get("text").Str), i
		}
	}
	switch {
	case !content.IsArray():
	case len(texts) == 1:
		return texts[0], func(view string) string { return set(content.Raw, strconv.Itoa(at)+".text", view) }
	case len(texts) == len(blocks):
		return strings.Join(texts, "\n"), oneTextBlock
	}
	return "", nil
}

func oneTextBlock(text string) string { return set(`[{"type":"text"}]`, "0.text", text) }

// useSaved takes the whole output from the file where the host saved it, and reports whether it could.
// The file must hold part, which the host showed of it.
func (o *output) useSaved(path, part, preview string) bool {
	o.Text = preview
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() || info.Size() > compress.MaxBytes {
		return false
	}
	data, err := os.ReadFile(path)
	text := string(data)
	if err != nil || !strings.Contains(text, strings.Trim(part, " \r\n\ufffd")) {
		return false
	}
	o.Text, o.preview = text, preview
	return true
}

// fileEnd returns up to size bytes from the end of a regular file.
func fileEnd(path string, size int64) string {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	end := make([]byte, min(info.Size(), size))
	n, _ := file.ReadAt(end, info.Size()-int64(len(end)))
	return string(end[:n])
}

// cutAfter splits text after the first sep, or else before its start.
func cutAfter(text, sep string) (head, rest string) {
	if _, rest, ok := strings.Cut(text, sep); ok {
		return text[:len(text)-len(rest)], rest
	}
	return "", text
}

// cutAtLast splits text before the last sep, or else at its end.
func cutAtLast(text, sep string) (rest, tail string) {
	if i := strings.LastIndex(text, sep); i >= 0 {
		return text[:i], text[i:]
	}
	return text, ""
}

// frame puts a view between the host's own words. A tail starts with its own line break.
func frame(head, view, tail string) string {
	if tail != "" {
		view = strings.TrimSuffix(view, "\n")
	}
	return head + view + tail
}

// ends returns what a host shows of a long text when it keeps head and tail characters.
func ends(text string, head, tail int) string {
	if utf8.RuneCountInString(text) <= head+tail {
		return ""
	}
	from := len(text)
	for range tail {
		_, size := utf8.DecodeLastRuneInString(text[:from])
		from -= size
	}
	return first(text, head) + "\n...\n" + text[from:]
}

// first returns at most n characters of text.
func first(text string, n int) string {
	for i := range text {
		if n--; n < 0 {
			return text[:i]
		}
	}
	return text
}

func without(object string, paths ...string) string {
	for _, path := range paths {
		object, _ = sjson.Delete(object, path)
	}
	return object
}
