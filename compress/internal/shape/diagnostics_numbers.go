package shape

import (
	"cmp"
	"slices"
	"strings"

	"github.com/wring/wring/internal/form"
)

// A message has to come with this many sets of numbers before they are taken out of it.
const minVariants = 5

// mergeByNumbers makes one of the messages that differ in a single number, such as the length of a line.
// The message has [n] for it, and each location its own value.
func mergeByNumbers(all []diagnostic) []diagnostic {
	families := map[wording][]int{}
	words := make([][]string, len(all))
	for i, g := range all {
		words[i] = splitAtNumbers(g.message)
		var message strings.Builder
		for n := 0; n < len(words[i]); n += 2 {
			message.WriteString(words[i][n] + "\n")
		}
		g.message = message.String()
		families[g.wording] = append(families[g.wording], i)
	}
	merged := slices.Clone(all)
	for _, members := range families {
		first := members[0]
		slot := varyingSlot(words, members)
		if len(members) < minVariants || slot < 0 {
			continue
		}
		var places []form.Location
		for _, i := range members {
			for _, place := range all[i].places {
				place.Position += " (" + words[i][slot] + ")"
				places = append(places, place)
			}
			merged[i].places = nil
		}
		nameEachFileOnce(places)
		words[first][slot] = "[n]"
		merged[first].message, merged[first].places = strings.Join(words[first], ""), places
	}
	return slices.DeleteFunc(merged, func(g diagnostic) bool { return g.places == nil })
}

// nameEachFileOnce sorts places by file and position, and leaves only the first of each file its path.
func nameEachFileOnce(places []form.Location) {
	slices.SortStableFunc(places, func(a, b form.Location) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), form.Digits(a.Position[1:])-form.Digits(b.Position[1:]), cmp.Compare(a.Position, b.Position))
	})
	for i := len(places) - 1; i > 0; i-- {
		if places[i].Path == places[i-1].Path {
			places[i].Path = ""
		}
	}
}

// splitAtNumbers returns s in parts, of which each second is a number that is not part of a name or a code.
func splitAtNumbers(s string) (parts []string) {
	const mostParts = 16
	start := 0
	for i := 1; i < len(s) && len(parts) < mostParts; i++ {
		if s[i-1] != ' ' && s[i-1] != '(' {
			continue
		}
		if end := i + form.Digits(s[i:]); end > i && (end == len(s) || strings.IndexByte(" )];,/", s[end]) >= 0) {
			parts, start = append(parts, s[start:i], s[i:end]), end
		}
	}
	return append(parts, s[start:])
}

// varyingSlot returns the one part in which the members differ, or -1.
func varyingSlot(words [][]string, members []int) int {
	slot := -1
	for _, i := range members[1:] {
		for n, word := range words[i] {
			if word != words[members[0]][n] {
				if slot >= 0 && slot != n {
					return -1
				}
				slot = n
			}
		}
	}
	return slot
}
