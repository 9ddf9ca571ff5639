package cache

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/wring/wring/compress/outline"
)

const mostSymbolsNamed = 30

// symbolsOf guesses the language, as an original has no file name. Other text has no symbols.
func symbolsOf(text string) outline.Outline {
	symbols, _ := outline.Parse(outline.Detect("", text), text)
	return symbols
}

func bySymbol(name string) selector {
	return func(text string) iter.Seq[row] {
		symbols := symbolsOf(text)
		if found := symbols.Find(name); found != nil {
			return symbolRows(text, symbols, found)
		}
		return only(noSymbol("no symbol", name, symbols))
	}
}

// byAnchor picks the symbol of that name, else the names of the files in that folder of a packed
// repository, else what encloses the first line that holds anchor.
func byAnchor(anchor string, context int) selector {
	return func(text string) iter.Seq[row] {
		symbols := symbolsOf(text)
		if found := symbols.Find(anchor); found != nil {
			return symbolRows(text, symbols, found)
		}
		var files []row
		for _, s := range symbols {
			if s.File && strings.Contains("/"+s.Name, "/"+strings.Trim(anchor, "/")+"/") {
				files = append(files, row{text: fmt.Sprintf("%s [lines %d-%d]\n", s.Name, s.Start, s.End)})
			}
		}
		if files != nil {
			return slices.Values(files)
		}
		before, _, holds := strings.Cut(text, anchor)
		if !holds {
			return only(noSymbol("no file, section or text", anchor, symbols))
		}
		line := strings.Count(before, "\n") + 1
		if s, ok := symbols.At(line); ok {
			return symbolRows(text, symbols, outline.Outline{s})
		}
		return around(line, context)(text)
	}
}

func noSymbol(what, name string, symbols outline.Outline) row {
	if len(symbols) == 0 {
		return remark("%s %.80q; the original has no declarations or sections", what, name)
	}
	return remark("%s %.80q; names include %s", what, name, strings.Join(symbols.Similar(name, mostSymbolsNamed), ", "))
}

// symbolRows yields each of found exactly, under a remark that says where it stands.
func symbolRows(text string, all, found outline.Outline) iter.Seq[row] {
	files := slices.DeleteFunc(slices.Clone(all), func(s outline.Symbol) bool { return !s.File })
	return func(yield func(row) bool) {
		rest := found
		for r := range rowsOf(text, Range{From: found[0].Start}) {
			for len(rest) > 0 && rest[0].End < r.line {
				rest = rest[1:]
			}
			if len(rest) == 0 {
				return
			}
			for len(files) > 1 && files[0].End < r.line {
				files = files[1:]
			}
			if s := rest[0]; r.line == s.Start && !yield(place(s, files[:min(len(files), 1)])) || r.line >= s.Start && !yield(r) {
				return
			}
		}
	}
}

func place(s outline.Symbol, files outline.Outline) row {
	if file, ok := files.At(s.Line); ok && !s.File {
		return remark("%s, lines %d-%d of %s", s.Name, s.Start-file.Start+1, s.End-file.Start+1, file.Name)
	} else if ok {
		return remark("%s", s.Name)
	}
	return remark("%s, lines %d-%d", s.Name, s.Start, s.End)
}
