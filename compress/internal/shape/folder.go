package shape

import (
	"strings"

	"github.com/wring/wring/compress/view"
)

// splitPath returns path's folder, with its final separator, and the rest.
func splitPath(path string) (dir, name string) {
	i := strings.LastIndexAny(strings.TrimRight(path, `/\`), `/\`) + 1
	return path[:i], path[i:]
}

// sharedFolder returns the deepest folder that holds all of paths, if stating it once saves tokens.
func sharedFolder(d *view.Draft, paths []string) string {
	if len(paths) < 2 {
		return ""
	}
	root, _ := splitPath(paths[0])
	for _, path := range paths {
		for root != "" && (!strings.HasPrefix(path, root) || path == root) {
			root, _ = splitPath(root[:len(root)-1])
		}
	}
	if len(root) < 3 || d.Count(root)*len(paths) <= d.Count(folderHeading(root))+2*len(paths)/3 {
		return ""
	}
	return root
}

// folderHeading returns the line that makes the paths below it relative to root, if there is one.
func folderHeading(root string) string {
	if root == "" {
		return ""
	}
	return "[in " + root + "]\n"
}

// rewrite replaces lines with text that ends in a newline.
func rewrite(d *view.Draft, from, to int, text string) {
	d.Rewrite(from, to, strings.TrimSuffix(text, "\n"))
}

// fit returns the largest size from 0 to most whose text is within the target, or else 0. Text must grow with size.
func fit(d *view.Draft, most int, text func(size int) string) int {
	fits := func(size int) bool { return d.Count(text(size)) <= d.Target() }
	low, high := 0, 1
	for high <= most && fits(high) {
		low, high = high, high*2
	}
	for high = min(high, most+1); high-low > 1+low/16; {
		if mid := (low + high) / 2; fits(mid) {
			low = mid
		} else {
			high = mid
		}
	}
	return low
}

const mostBytesPerToken = 16

// fitsBudget reports whether text may stand whole.
func fitsBudget(d *view.Draft, text string) bool {
	return !d.Over() || len(text) < d.Budget*mostBytesPerToken && d.Count(text) <= d.Budget
}
