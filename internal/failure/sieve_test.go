package failure

import (
	"go/ast"
	"go/parser"
	"go/token"
	"strconv"
	"strings"
	"testing"
)

func checkSieve(t *testing.T, sieve *Sieve, line string) bool {
	t.Helper()
	want, level := Find(line)
	if got, ok := sieve.Sure(line); ok != (level == Sure) || got != want {
		t.Fatalf("%q: the sieve gives %q, %v; Find gives %q, level %d", line, got, ok, want, level)
	}
	return level == Sure
}

// A word that is added to alarm.go needs a stem, so this tries each two strings of that file together.
func TestSieveKeepsEveryAlarm(t *testing.T) {
	file, err := parser.ParseFile(token.NewFileSet(), "alarm.go", nil, 0)
	if err != nil {
		t.Fatal(err)
	}
	parts := []string{"3 ", " with code 2", "Key"}
	for node := range ast.Preorder(file) {
		if literal, ok := node.(*ast.BasicLit); ok && literal.Kind == token.STRING {
			part, _ := strconv.Unquote(literal.Value)
			parts = append(parts, part)
		}
	}
	sieve, sure := NewSieve(), 0
	for _, a := range parts {
		for _, b := range parts {
			for shift := range 4 {
				if checkSieve(t, sieve, strings.Repeat("* ", min(shift, 1))+strings.Repeat(" ", shift)+a+b) {
					sure++
				}
			}
		}
	}
	if sure < len(parts) {
		t.Errorf("only %d lines were failures", sure)
	}
}

func TestSieveRulesOutPlainLines(t *testing.T) {
	for _, line := range []string{"", "ok", `10.0.0.1 - - [02/Jan/2027:10:00:00] "GET /index.html HTTP/1.1" 200 512`, "Background saving started by pid 12"} {
		if NewSieve().mayAlarm(line) {
			t.Errorf("%q passes", line)
		}
	}
}

func FuzzSieve(f *testing.F) {
	f.Add("npm ERR! code 1")
	f.Add("x: 错误: y")
	sieve := NewSieve()
	f.Fuzz(func(t *testing.T, line string) { checkSieve(t, sieve, line) })
}
