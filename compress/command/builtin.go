package command

import (
	"bytes"
	"embed"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// Each file is one Rule, named after the file. Its first line sets commands and
// its second detect, in double quotes, so that indexing needs no TOML parser.
//
//go:embed rules/*.toml
var builtinFiles embed.FS

const maxHeadBytes, usualHeadBytes, usualHeadValues = 1 << 10, 128, 8

// Builtin returns every built-in rule.
func Builtin() ([]Rule, error) {
	var rules []Rule
	entries := builtinEntries()
	for i := range entries {
		rule, err := readBuiltin(entries[i].name)
		if err != nil {
			return nil, err
		}
		rules = append(rules, rule)
	}
	return rules, nil
}

func readBuiltin(name string) (Rule, error) {
	data, _ := builtinFiles.ReadFile("rules/" + name + ".toml")
	rule := Rule{Name: name}
	if err := toml.NewDecoder(bytes.NewReader(data)).DisallowUnknownFields().Decode(&rule); err != nil {
		return rule, fmt.Errorf("rule %q: %w", name, err)
	}
	return rule, nil
}

// builtinEntries runs in every process, so it copies no more of a file than its first two lines, and allocates in bulk.
func builtinEntries() []entry {
	files, _ := builtinFiles.ReadDir("rules") // embedded, so every file is there
	entries := make([]entry, len(files))
	values := make([]string, 0, len(files)*usualHeadValues)
	var heads strings.Builder
	heads.Grow(len(files) * usualHeadBytes)
	nextLine := func(data []byte) (quoted []string, rest []byte) {
		line, rest, _ := bytes.Cut(data, []byte("\n"))
		heads.Write(line)
		from := len(values)
		values = appendQuoted(values, heads.String()[heads.Len()-len(line):])
		return slices.Clip(values[from:]), rest
	}
	var buffer [maxHeadBytes]byte
	for i, file := range files {
		opened, _ := builtinFiles.Open("rules/" + file.Name())
		n, _ := opened.Read(buffer[:])
		e, rest := &entries[i], buffer[:n]
		e.name = strings.TrimSuffix(file.Name(), ".toml")
		e.commands, rest = nextLine(rest)
		e.detect, _ = nextLine(rest)
	}
	return entries
}

// appendQuoted appends the double-quoted strings in line.
func appendQuoted(values []string, line string) []string {
	for i := strings.IndexByte(line, '"'); i >= 0; i = strings.IndexByte(line, '"') {
		value, rest, _ := strings.Cut(line[i+1:], `"`)
		if strings.Contains(value, `\`) {
			literal, _ := strconv.QuotedPrefix(line[i:])
			value, _ = strconv.Unquote(literal)
			rest = line[i+max(len(literal), 1):]
		}
		values, line = append(values, value), rest
	}
	return values
}
