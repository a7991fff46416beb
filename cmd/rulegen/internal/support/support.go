// Package support makes a module's copy of runtime/, which users know as the support package. The
// copy holds only the declarations that the module's Go files can reach, so that a module with one
// small rule does not have to commit and review the whole runtime.
//
// The method is a linker's dead-code elimination, applied to source text:
//
//  1. Cut the runtime into parts: Go declarations, and the functions, macros and tables of
//     assembly. Each part defines some symbols and needs others.
//  2. Scan the module's Go files for the symbols that they mention ([UsesOf]).
//  3. Keep each part that defines a wanted symbol, want what that part needs, and repeat.
//  4. Write the kept parts, in one file for each package and build constraint ([Copy.FilesIn]).
//
// For example, take a module that mentions only shapes.Square, and this runtime package:
//
//	//rulegen:keep NewSquare
//	type Square struct{ side int }
//
//	func NewSquare(side int) Square { return Square{side} }
//	func (s Square) Area() int      { return squared(s.side) }
//	func (s Square) corners() int   { return 4 }
//	func squared(n int) int         { return n * n }
//	func cubed(n int) int           { return n * n * n }
//
// Square is kept because the module mentions it, NewSquare because of the directive, Area because
// it is an exported method of a kept type, and squared because Area calls it. The copy has neither
// corners nor cubed.
//
// Symbols are matched by name, without type checking, so a copy can hold a little more than it needs.
//
// # Names that nothing mentions yet
//
// Users write Go against the copy after it is generated, so it also holds what the docs offer them:
//
//   - A type brings all its exported methods. The directive //rulegen:partial, on a type that only
//     generated code holds, limits that to the methods that are mentioned.
//   - A declaration with the directive //rulegen:keep brings the names that the directive lists:
//     Name for the same package, Type.Method, or rulegen.Name for the runtime's root package.
//   - The directive //rulegen:offer is like //rulegen:keep, but counts only if the module's own
//     files mention the declaration. Rules that merely compute with decimals thus get no parser for them.
//   - A package brings its names that start with Err, for errors.Is. Those of the root package
//     come with any rule, but not with regexes alone.
//
// # Optional fields and methods
//
// A struct field with the directive //rulegen:optional, which must point to a type of its own package,
// is copied only if something else needs that type.
//
// A method with that directive, of a type or in an interface, is copied only if the module or a kept
// part calls a method of that name with as many arguments. All the module's files count for this, as
// Go can call a method without importing its package.
//
// The rest of a comment has no effect on what is kept, and directives are not copied.
//
// # What the runtime must avoid
//
// Nothing mentions an init function or a blank import, so the runtime has neither. The files of a
// package are merged, so it also has no header files, no build constraints but those for assembly,
// and no private assembly symbol (name<>) that two files define.
package support

import (
	"bytes"
	"fmt"
	"go/format"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/codegen"
)

// A Copy describes a module's copy of the support package: its import path, and the symbols that
// the module needs.
type Copy struct {
	Path     string // its import path
	Portable bool   // leave out assembly

	wanted map[symbol]bool
}

// FilesIn returns the contents of the copy's files, by their paths under dir. It is empty if
// nothing imports the support package.
func (c *Copy) FilesIn(dir string) (map[string][]byte, error) {
	merged := map[string][]*part{}
	for _, p := range c.reached() {
		name := filepath.Join(dir, p.file.mergedName(c.Portable))
		merged[name] = append(merged[name], p)
	}
	files := map[string][]byte{}
	adapt := strings.NewReplacer(`"`+OwnPath, `"`+c.Path, Guard, StampedGuard())
	for name, parts := range merged {
		if filepath.Ext(name) == ".s" {
			files[name] = []byte(mergeAssembly(parts))
			continue
		}
		formatted, err := format.Source([]byte(adapt.Replace(mergeGo(parts, c.Portable))))
		if err != nil {
			return nil, fmt.Errorf("copying the support package: %s: %w", name, err)
		}
		files[name] = formatted
	}
	return files, nil
}

// reached returns the runtime's declarations that the copy must hold, in source order: those that
// the module uses, those that these list with //rulegen:offer, and all that they need in turn.
func (c *Copy) reached() []*part {
	var parts []*part
	for _, file := range source() {
		if file.portable || !c.Portable {
			parts = append(parts, file.parts...)
		}
	}
	candidates := slices.Clone(parts)
	for _, p := range parts {
		candidates = append(candidates, p.optional...)
	}
	wanted, kept := maps.Clone(c.wanted), map[*part]bool{}
	for _, p := range parts {
		if p.isWanted(c.wanted) {
			for _, offered := range p.offers {
				wanted[offered] = true
			}
		}
	}
	for grown := true; grown; {
		grown = false
		for _, p := range candidates {
			if !kept[p] && p.isWanted(wanted) {
				kept[p], grown = true, true
				for _, need := range p.needs {
					wanted[need] = true
				}
			}
		}
	}
	parts = slices.DeleteFunc(parts, func(p *part) bool { return !kept[p] })
	for i, p := range parts {
		fitted := *p
		for _, member := range p.optional {
			if kept[member] {
				fitted.imports = slices.Concat(fitted.imports, member.imports)
			} else {
				fitted.text = strings.Replace(fitted.text, member.text, "", 1)
			}
		}
		parts[i] = &fitted
	}
	return parts
}

// mergeGo returns the unformatted text of one Go file that holds parts, which are declarations that
// share a package and a build constraint. The constraint of the file is [codegen.Language] and,
// unless portable is set, that of the parts.
func mergeGo(parts []*part, portable bool) string {
	first := parts[0].file
	constraint := codegen.Language
	if first.constraint != nil && !portable {
		constraint += " && (" + first.constraint.String() + ")"
	}
	var doc string
	var standard, own []string
	var body bytes.Buffer
	for _, p := range parts {
		if p.isPackageDoc {
			doc = p.text + "\n"
			continue
		}
		for _, spec := range p.imports {
			if strings.Contains(spec, OwnPath) {
				own = append(own, spec)
			} else {
				standard = append(standard, spec)
			}
		}
		body.WriteString("\n" + p.text + "\n")
	}
	imports := ""
	if len(standard)+len(own) > 0 {
		imports = fmt.Sprintf("import (\n%s\n\n%s\n)\n", sortedLines(standard), sortedLines(own))
	}
	return fmt.Sprintf("%s\n\n//go:build %s\n\n%spackage %s\n\n%s%s", codegen.Header, constraint, doc, first.pkg, imports, &body)
}

func sortedLines(lines []string) string {
	slices.Sort(lines)
	return strings.Join(slices.Compact(lines), "\n")
}
