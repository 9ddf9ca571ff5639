package edit

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/wring/wring/internal/form"
)

// YAML is the format of a file with an [Item].
func YAML(text string) (string, error) {
	var document yaml.Node
	var root map[string]any
	err := yaml.Unmarshal([]byte(text), &document)
	if err == nil {
		err = checkKeys(&document, new(int))
	}
	if err == nil {
		err = document.Decode(&root)
	}
	if err != nil {
		return "", fmt.Errorf("it is not a valid YAML mapping: %s", strings.TrimPrefix(err.Error(), "yaml: "))
	}
	// The parser counts these as line breaks, so its line numbers would not be ours.
	if strings.ContainsAny(strings.ReplaceAll(text, "\r\n", ""), "\r\u0085\u2028\u2029") {
		return "", errors.New("it has a line break that is neither LF nor CRLF")
	}
	return Text(text)
}

// checkKeys bounds the decoder, which compares each two keys of a mapping and words an error for each equal pair.
func checkKeys(n *yaml.Node, keys *int) error {
	const maxKeys = 5000
	seen := map[string]bool{}
	for i, child := range n.Content {
		if n.Kind == yaml.MappingNode && i%2 == 0 {
			if *keys++; *keys > maxKeys {
				return fmt.Errorf("over the limit of %d keys", maxKeys)
			} else if seen[child.Value] {
				return fmt.Errorf("line %d: key %.200q is already defined", child.Line, child.Value)
			}
			seen[child.Value] = true
		}
		if err := checkKeys(child, keys); err != nil {
			return err
		}
	}
	return nil
}

// An Item is wring's child of a top-level YAML key: a string in a list or, with a Name, a mapping.
type Item struct {
	Key, Name string
	Fields    string // the mapping's other lines
	Field     string // its key for Value
	Value     string // the path of a file of wring's; an update changes nothing else
	Ours      Ours
}

// A section is a top-level key with its value, in a file split into lines.
type section struct {
	lines      []string
	key, value *yaml.Node // nil if the key is absent
}

func findSection(text, key string) section {
	s := section{lines: strings.SplitAfter(text, "\n")}
	var document yaml.Node
	if yaml.Unmarshal([]byte(text), &document) == nil && len(document.Content) > 0 {
		s.key, s.value = member(document.Content[0], key)
	}
	return s
}

func member(mapping *yaml.Node, name string) (key, value *yaml.Node) {
	for i := 0; mapping != nil && mapping.Kind == yaml.MappingNode && i < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == name {
			return mapping.Content[i], mapping.Content[i+1]
		}
	}
	return nil, nil
}

// extent returns the lines from that of n to the last one that is indented under it.
func (s section) extent(n *yaml.Node) span {
	lines := span{n.Line - 1, n.Line}
	indent := form.Indent(s.lines[lines.from])
	for i := lines.to; i < len(s.lines); i++ {
		content := strings.TrimSpace(s.lines[i])
		if content == "" || content[0] == '#' {
			continue
		}
		continues := n == s.key && (strings.HasPrefix(content, "- ") || content[0] == ']' || content[0] == '}')
		if form.Indent(s.lines[i]) <= indent && !continues {
			break
		}
		lines.to = i + 1
	}
	return lines
}

func (s section) source() string {
	lines := s.extent(s.key)
	return strings.Join(s.lines[lines.from:lines.to], "")
}

func (s section) replace(lines span, insert string) string {
	head := strings.Join(s.lines[:lines.from], "")
	return splice(strings.Join(s.lines, ""), len(head), len(strings.Join(s.lines[:lines.to], "")), strings.ReplaceAll(insert, "\r\n", "\n"))
}

// isBlock reports whether each child, if there is any, has lines of its own.
func (s section) isBlock() bool {
	return s.value.Style&yaml.FlowStyle == 0 && (len(s.value.Content) > 0 || s.value.Tag == "!!null" && s.value.Value == "")
}

// unfolded returns the section written as a block, and a single string as a list.
func (s section) unfolded() string {
	key, value := yaml.Node{Kind: yaml.ScalarNode, Value: s.key.Value, LineComment: s.value.LineComment}, *s.value
	value.LineComment, value.FootComment = "", ""
	switch {
	case value.Tag == "!!null" || value.Kind != yaml.ScalarNode && value.Kind != yaml.AliasNode && len(value.Content) == 0:
		value = yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null"}
	case value.Kind == yaml.ScalarNode:
		single := value
		value = yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{&single}}
	}
	value.Style = 0
	out, _ := yaml.Marshal(&yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{&key, &value}}) // these nodes were parsed
	return s.replace(s.extent(s.key), string(out))
}

// find returns the node on the item's first line, and the one that should hold Value.
func (it Item) find(s section) (first, value *yaml.Node) {
	if it.Name != "" {
		first, fields := member(s.value, it.Name)
		_, value = member(fields, it.Field)
		return first, value
	}
	if s.value != nil && s.value.Kind != yaml.MappingNode {
		for _, n := range append(slices.Clone(s.value.Content), s.value) {
			if it.Ours(n.Value) {
				return n, n
			}
		}
	}
	return nil, nil
}

func (it Item) add(text string) (string, error) {
	s := findSection(text, it.Key)
	switch first, value := it.find(s); {
	case first != nil && (value == nil || !it.Ours(value.Value)):
		return "", fmt.Errorf("%q %w", it.Key+"."+it.Name, ErrTaken)
	case first != nil && value.Value == it.Value:
		return text, nil
	case s.key == nil:
		s = findSection(splice(text, len(text), len(text), it.Key+":\n"), it.Key)
	case !s.isBlock():
		s = findSection(s.unfolded(), it.Key)
	}
	if s.key != nil && s.isBlock() {
		edited := it.write(s)
		if _, value := it.find(findSection(edited, it.Key)); value != nil && value.Value == it.Value && it.sameBesides(text, edited) {
			return edited, nil
		}
	}
	return "", fmt.Errorf("the layout of %q cannot be edited safely", it.Key)
}

func (it Item) write(s section) string {
	line, item := "- "+Quote(it.Value)+"\n", ""
	if it.Name != "" {
		line = it.Field + ": " + Quote(it.Value) + "\n"
	}
	if _, value := it.find(s); value != nil {
		return s.replace(s.extent(value), indentOf(s.lines[value.Line-1])+line)
	}
	indent := "  "
	if len(s.value.Content) > 0 {
		indent = indentOf(s.lines[s.value.Content[0].Line-1])
	}
	if it.Name != "" {
		item, indent = indent+it.Name+":\n", indent+"  "
	}
	for field := range strings.Lines(it.Fields + line) {
		item += indent + field
	}
	end := s.extent(s.key).to
	return s.replace(span{end, end}, item)
}

// sameBesides reports whether two texts give every other key the same value.
func (it Item) sameBesides(before, after string) bool {
	a, b := map[string]any{}, map[string]any{}
	if yaml.Unmarshal([]byte(before), &a) != nil || yaml.Unmarshal([]byte(after), &b) != nil {
		return false
	}
	delete(a, it.Key)
	delete(b, it.Key)
	return len(a)+len(b) == 0 || reflect.DeepEqual(a, b)
}

func (it Item) remove(text, original string) string {
	s := findSection(text, it.Key)
	if _, value := it.find(s); value == nil || !it.Ours(value.Value) {
		return text
	}
	if !s.isBlock() {
		s = findSection(s.unfolded(), it.Key)
	}
	first, _ := it.find(s)
	if first == nil {
		return text
	}
	text = s.replace(s.extent(first), "")
	s, before := findSection(text, it.Key), findSection(original, it.Key)
	switch {
	case s.key == nil:
	case before.key == nil && len(s.value.Content) == 0:
		return s.replace(s.extent(s.key), "")
	case before.key != nil && !before.isBlock():
		if unfolded := findSection(before.unfolded(), it.Key); unfolded.key != nil && unfolded.source() == s.source() {
			return s.replace(s.extent(s.key), before.source())
		}
	}
	return text
}
