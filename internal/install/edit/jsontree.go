package edit

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/wring/wring/internal/jsonspan"
)

const space = " \t\r\n"

// JSON is the format of an object that may have comments and trailing commas. A new file starts as blank.
func JSON(blank string) Format {
	return func(text string) (string, error) {
		root, err := parse(text)
		if err != nil {
			if _, alone := parse(text + "\n{}"); alone != nil {
				return "", fmt.Errorf("it is not valid JSON: %s", strings.TrimPrefix(err.Error(), "hujson: "))
			}
			text, _ = Text(text)
			return splice(text, len(text), len(text), blank), nil
		}
		if root.Value.Kind() != '{' {
			return "", errors.New("it is not a JSON object")
		}
		return text, nil
	}
}

// parse checks the depth first, as hujson recurses without limit.
func parse(text string) (hujson.Value, error) {
	const maxDepth = 1000
	text += "\n" // a comment may end the file
	for i, depth := 0, 0; i < len(text); i++ {
		switch rest := text[i:]; {
		case rest[0] == '"':
			i = jsonspan.ClosingQuote(text, i)
		case strings.HasPrefix(rest, "//"):
			i += strings.IndexByte(rest, '\n')
		case strings.HasPrefix(rest, "/*"):
			comment, _, _ := strings.Cut(rest[2:], "*/")
			i += len(comment) + 3
		case rest[0] == '}' || rest[0] == ']':
			depth--
		case rest[0] == '{' || rest[0] == '[':
			if depth++; depth > maxDepth {
				return hujson.Value{}, fmt.Errorf("over the limit of %d levels", maxDepth)
			}
		}
	}
	return hujson.Parse([]byte(text))
}

// A node is a JSON value in a text. The zero node is one that does not exist.
type node struct {
	hujson.Value
	name  string // its key, or its index
	start int    // of its key, if it has one
}

// find follows keys and indexes from the root of a valid text. Of two equal keys, the last counts.
func find(text string, path ...string) node {
	root, _ := parse(text)
	return node{Value: root}.find(path...)
}

func (n node) find(path ...string) node {
	for _, name := range path {
		children := n.children()
		n = node{}
		for _, child := range children {
			if child.name == name {
				n = child
			}
		}
	}
	return n
}

func (n node) exists() bool { return n.Value.Value != nil }

func (n node) children() (all []node) {
	switch value := n.Value.Value.(type) {
	case *hujson.Object:
		for _, member := range value.Members {
			all = append(all, node{member.Value, member.Name.Value.(hujson.Literal).String(), member.Name.StartOffset})
		}
	case *hujson.Array:
		for i, element := range value.Elements {
			all = append(all, node{element, strconv.Itoa(i), element.StartOffset})
		}
	}
	return all
}

// text returns the value of a string, and nothing for other nodes.
func (n node) text() string {
	if literal, ok := n.Value.Value.(hujson.Literal); ok && literal.Kind() == '"' {
		return literal.String()
	}
	return ""
}

func (n node) source(text string) string { return text[n.StartOffset:n.EndOffset] }

// comma returns the offset of the comma after n, which must have one.
func (n node) comma() int { return n.EndOffset + len(n.AfterExtra) }

func (n node) equals(value string) bool {
	var got, want any
	standard := n.Clone()
	standard.Standardize()
	return json.Unmarshal(standard.Pack(), &got) == nil && json.Unmarshal([]byte(value), &want) == nil && reflect.DeepEqual(got, want)
}

// Quote returns s as a string of JSON, which is one of YAML and TOML too.
func Quote(s string) string { return strings.ReplaceAll(string(hujson.String(s)), "\x7f", `\u007f`) }

// layOut indents value in the manner of text, for a place on the line that holds offset.
func layOut(text string, offset int, value string) (indent, laidOut string) {
	start := strings.LastIndexByte(text[:offset], '\n') + 1
	indent = indentOf(text[start:])
	var out bytes.Buffer
	_ = json.Indent(&out, []byte(value), indent, indentUnit(text)) // values are wring's own, and valid
	return indent, out.String()
}

func indentUnit(text string) string {
	for line := range strings.Lines(text) {
		if indent := indentOf(line); indent != "" && strings.HasPrefix(line[len(indent):], `"`) {
			return indent
		}
	}
	return "  "
}

// put sets the member at path to value, making the objects on the way to it.
func put(text string, path []string, value string) (string, error) {
	n := find(text, path...)
	if !n.exists() {
		return insert(text, path[:len(path)-1], Quote(path[len(path)-1])+": ", value)
	}
	if n.equals(value) {
		return text, nil
	}
	_, value = layOut(text, n.start, value)
	return splice(text, n.StartOffset, n.EndOffset, value), nil
}

// insert adds a last child to the container at path: to an object if there is a label, else to a list.
func insert(text string, path []string, label, value string) (string, error) {
	brackets, kind := "{}", "an object"
	if label == "" {
		brackets, kind = "[]", "a list"
	}
	parent := find(text, path...)
	if !parent.exists() {
		return put(text, path, brackets[:1]+label+value+brackets[1:])
	}
	if text[parent.StartOffset] != brackets[0] {
		return "", fmt.Errorf("%q is not %s", strings.Join(path, "."), kind)
	}
	closing := parent.EndOffset - 1
	at := len(strings.TrimRight(text[:closing], space))
	children := parent.children()
	if at == parent.StartOffset+1 {
		_, laidOut := layOut(text, parent.StartOffset, brackets[:1]+label+value+brackets[1:])
		return splice(text, parent.StartOffset, parent.EndOffset, laidOut), nil
	}
	item := " " + label + value
	if i := strings.IndexByte(text[at:closing], '\n'); i >= 0 {
		at = len(strings.TrimSuffix(text[:at+i], "\r"))
		sibling := at
		if len(children) > 0 {
			sibling = children[len(children)-1].start
		}
		indent, laidOut := layOut(text, sibling, value)
		item = "\n" + indent + label + laidOut
	}
	if len(children) == 0 {
		return splice(text, at, at, item), nil
	}
	last := children[len(children)-1]
	if last.AfterExtra != nil { // the file's style is a trailing comma
		return splice(text, at, at, item+","), nil
	}
	return splice(splice(text, at, at, item), last.EndOffset, last.EndOffset, ","), nil
}

// cut undoes insert. A container that this leaves empty goes too, unless original has it.
func cut(text, original string, path []string) string {
	above := path[:len(path)-1]
	parent := find(text, above...)
	n, siblings := parent.find(path[len(path)-1]), parent.children()
	i := slices.IndexFunc(siblings, func(sibling node) bool { return sibling.start == n.start })
	hasComma := i < len(siblings)-1 || n.AfterExtra != nil

	from, rest := len(strings.TrimRight(text[:n.start], space)), text[n.EndOffset:]
	if hasComma {
		rest = text[n.EndOffset:n.comma()] + text[n.comma()+1:]
	}
	if line := strings.LastIndexByte(text[from:n.start], '\n'); line >= 0 {
		from = len(strings.TrimSuffix(text[:from+line], "\r"))
		if !strings.HasPrefix(strings.TrimLeft(rest, " \t\r"), "\n") {
			from = n.start // what follows on this line must not join a comment on the line above
		}
	}
	text = text[:from] + rest
	if !hasComma && i > 0 {
		text = splice(text, siblings[i-1].comma(), siblings[i-1].comma()+1, "")
	}

	parent = find(text, above...)
	if strings.Trim(text[parent.StartOffset+1:parent.EndOffset-1], space) != "" {
		return text
	}
	before := find(original, above...)
	if !before.exists() {
		return cut(text, original, above)
	}
	empty := text[parent.StartOffset:parent.StartOffset+1] + text[parent.EndOffset-1:parent.EndOffset]
	if before.equals(empty) {
		empty = before.source(original)
	}
	return text[:parent.StartOffset] + empty + text[parent.EndOffset:]
}
