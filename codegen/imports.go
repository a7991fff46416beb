package codegen

import (
	"bytes"
	"slices"
	"strings"
)

// groupImports rewrites the import block of source, a formatted file of the package pkgName, into
// two groups: the standard library, and then all other packages. jennifer writes only one group.
//
// A path belongs to the standard library if its first element has no dot. A module may have such a
// name too, so ownPaths lists paths in the user's module, whose first elements are excepted.
func groupImports(source []byte, pkgName string, ownPaths ...string) []byte {
	opening := []byte("\npackage " + pkgName + "\n\nimport (\n")
	head, rest, found := bytes.Cut(source, opening)
	if !found {
		return source
	}
	end := bytes.Index(rest, []byte("\n)\n")) + 1
	var standard, others []byte
	for line := range bytes.Lines(rest[:end]) {
		root := firstElement(strings.Split(string(line), `"`)[1])
		if strings.Contains(root, ".") || slices.ContainsFunc(ownPaths, func(own string) bool { return firstElement(own) == root }) {
			others = append(others, line...)
		} else {
			standard = append(standard, line...)
		}
	}
	if standard == nil || others == nil {
		return source
	}
	return slices.Concat(head, opening, standard, []byte("\n"), others, rest[end:])
}

func firstElement(importPath string) string {
	first, _, _ := strings.Cut(importPath, "/")
	return first
}
