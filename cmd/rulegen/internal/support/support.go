// Package support makes the copy of runtime/ that a module gets: the declarations that its Go files
// can reach, in one file for each package and build constraint.
//
// What is reachable is worked out from names alone, so it may be a little more than is needed.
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

// A Copy says where the support package goes, and what is asked of it.
type Copy struct {
	Path     string // its import path
	Portable bool   // leave out assembly

	wanted map[symbol]bool
}

// FilesIn returns the copy, by the paths that its files have in a folder. It is empty if nothing imports the package.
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

// reached returns the parts that the wanted symbols lead to, in the order of the source.
func (c *Copy) reached() []*part {
	var parts []*part
	for _, file := range source() {
		if file.portable || !c.Portable {
			parts = append(parts, file.parts...)
		}
	}
	wanted, kept := maps.Clone(c.wanted), map[*part]bool{}
	for grown := true; grown; {
		grown = false
		for _, p := range parts {
			if !kept[p] && p.isWanted(wanted) {
				kept[p], grown = true, true
				for _, need := range p.needs {
					wanted[need] = true
				}
			}
		}
	}
	return slices.DeleteFunc(parts, func(p *part) bool { return !kept[p] })
}

// mergeGo writes parts of one package and build constraint as a file, which is yet to be formatted.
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
