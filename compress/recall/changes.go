package recall

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/wring/wring/internal/form"
	"github.com/wring/wring/internal/shell"
	"github.com/wring/wring/internal/transcript"
)

// changedFiles returns the files in root that a command line, started in dir, names as those it writes.
// Of a line that failed, the last command wrote none.
func changedFiles(line, dir, root string, failed bool) (facts []Fact) {
	mayWrite := strings.Count(line, ">") > strings.Count(line, ">&")+strings.Count(line, ">/dev/") || form.Contains(line, "sed ", "perl ", "tee ", "mv ", "cp ", "touch ", "apply_patch")
	if !mayWrite || shell.Parse(line+"\nend") == nil { // which bounds its size and nesting
		return nil
	}
	script, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil {
		return nil
	}
	source := func(n syntax.Node) string {
		return line[min(int(n.Pos().Offset()), len(line)):min(int(n.End().Offset()), len(line))]
	}
	word := func(w *syntax.Word) string {
		if text := source(w); len(text) <= MaxLabel || !form.Contains(text, "$(", "<(", ">(", "`") {
			return text
		}
		return "$long" // the commands inside it would be parsed again at each level
	}
	var last int
	for node := range syntax.Preorder(script) {
		stmt, ok := node.(*syntax.Stmt)
		if !ok {
			continue
		}
		var argv, files []string
		if call, ok := stmt.Cmd.(*syntax.CallExpr); ok && len(call.Args) > 0 {
			for _, arg := range call.Args {
				argv = append(argv, word(arg))
			}
			last, argv = len(facts), unquoted(argv...)
			files = written(argv, source(stmt))
		}
		for _, r := range stmt.Redirs {
			if (r.Op == syntax.RdrOut || r.Op == syntax.AppOut || r.Op == syntax.RdrClob) && (r.N == nil || r.N.Value == "1") {
				files = append(files, unquoted(word(r.Word))...)
			}
			if r.Hdoc != nil {
				files = append(files, written(argv[:min(len(argv), 1)], source(r.Hdoc))...)
			}
		}
		if len(argv) == 2 && argv[0] == "cd" {
			dir = under(dir, argv[1])
		}
		for _, file := range files {
			if file = relative(under(dir, file), root); isProjectFile(file, root) && !slices.ContainsFunc(facts, func(f Fact) bool { return f.Label == file }) {
				facts = append(facts, Fact{Kind: File, Label: file})
			}
		}
	}
	if failed {
		return facts[:last]
	}
	return facts
}

func unquoted(words ...string) []string {
	if calls := shell.Parse("unquote " + strings.Join(words, " ")); len(calls) == 1 {
		return calls[0].Args
	}
	return nil
}

func under(dir, file string) string {
	if path.IsAbs(file) || strings.HasPrefix(file, "~") {
		return file
	}
	return path.Join(dir, file)
}

// isProjectFile rules out scratch files, logs, and names that only the shell can work out.
func isProjectFile(file, root string) bool {
	return !strings.ContainsAny(file, "$`*?{(~") && !form.HasSuffix(file, ".log", ".out", ".tmp", ".bak", ".orig") && file != "." && !strings.HasPrefix(file, "../") &&
		(!path.IsAbs(file) || root == "" && !form.HasPrefix(file, "/dev/", "/tmp/", "/proc/"))
}

// written returns the files that a call writes. text holds its patch, if it has one.
func written(argv []string, text string) []string {
	if len(argv) > 1 && (argv[0] == "sudo" || argv[0] == "git" && argv[1] == "mv") {
		argv = argv[1:]
	}
	if len(argv) == 0 {
		return nil
	}
	call := shell.Call{Program: path.Base(argv[0]), Args: argv[1:]}
	switch names := operands(call); call.Program {
	case "apply_patch":
		return transcript.Call{Name: call.Program, Arguments: transcript.Text{Raw: transcript.Quote(text)}}.Action().Paths
	case "tee", "touch":
		return names
	case "mv", "cp":
		if len(names) < 2 {
			return nil
		}
		sources, target := names[:len(names)-1], names[len(names)-1]
		if len(sources) == 1 && !strings.HasSuffix(target, "/") && target != "." {
			return []string{target}
		}
		for i, source := range sources {
			sources[i] = path.Join(target, path.Base(source))
		}
		return sources
	case "sed", "gsed", "perl":
		return editedInPlace(call.Args)
	}
	return nil
}

func editedInPlace(args []string) (files []string) {
	var inPlace, scripted bool
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case arg == "": // the suffix that BSD's -i takes
		case arg[0] != '-':
			files = append(files, arg)
		case strings.HasPrefix(arg, "--"):
			inPlace = inPlace || strings.HasPrefix(arg, "--in-place")
			scripted = scripted || form.HasPrefix(arg, "--expression=", "--file=")
		default:
			flags, _, _ := strings.Cut(arg, ".")
			if inPlace = inPlace || strings.Contains(flags, "i") && !form.HasPrefix(flags, "-M", "-I"); form.HasSuffix(flags, "e", "f") {
				scripted, i = true, i+1
			}
		}
	}
	if !inPlace {
		return nil
	}
	if !scripted && len(files) > 0 {
		return files[1:]
	}
	return files
}
