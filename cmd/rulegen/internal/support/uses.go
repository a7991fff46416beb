package support

import (
	"bytes"
	"go/parser"
	"go/scanner"
	"go/token"
	"strings"
)

// Uses is the set of symbols that one Go file needs from the support package.
type Uses struct {
	symbols map[symbol]bool
	DropIn  bool // whether the file imports the package that stands in for regexp
}

// UsesOf returns what the Go source, which need not compile, uses of the support package at
// importPath. For a file that a user has put inside the copy, within is its folder there, whose
// names the file can use without a qualifier.
func UsesOf(source []byte, importPath string, within ...string) Uses {
	symbols := optionalMethodsIn(source)
	if within == nil && !bytes.Contains(source, []byte(importPath)) {
		return Uses{symbols: symbols}
	}
	folders := map[string][]string{".": within} // by the name of the import
	dropIn, imports := false, false
	fset := token.NewFileSet()
	file, _ := parser.ParseFile(fset, "", source, parser.ImportsOnly|parser.SkipObjectResolution)
	for _, spec := range file.Imports {
		name, path := importOf(spec)
		if folder, inside := folderIn(importPath, path); inside && folder == DropInFolder {
			dropIn = true
		} else if inside {
			folders[name], symbols[symbol{folder, ""}], imports = append(folders[name], folder), true, true
		}
	}
	if within == nil && !imports {
		return Uses{symbols, dropIn}
	}

	// Scanning tokens is enough, and much faster than parsing a large generated file.
	var tokens scanner.Scanner
	tokens.Init(fset.AddFile("", -1, len(source)), source, nil, 0)
	previous, qualifier := token.ILLEGAL, ""
	for {
		_, kind, text := tokens.Scan()
		switch kind {
		case token.EOF:
			return Uses{symbols, dropIn}
		case token.IDENT:
			if previous == token.PERIOD {
				symbols[selected(text)] = true
			} else {
				qualifier = "."
			}
			if text == anyError.name && within == nil {
				symbols[anyError] = true
			}
			if strings.HasPrefix(text, Guard) {
				text = Guard
			}
			for _, folder := range folders[qualifier] {
				symbols[symbol{folder, text}] = true
			}
			qualifier = text
		}
		previous = kind
	}
}

// Add makes the copy hold what a file uses.
func (c *Copy) Add(uses Uses) {
	if c.wanted == nil {
		c.wanted = map[symbol]bool{}
	}
	for s := range uses.symbols {
		c.wanted[s] = true
	}
}
