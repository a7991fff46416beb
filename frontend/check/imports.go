package check

import (
	"go/token"
	"go/types"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/load"
	"github.com/rulegen/rulegen/frontend/syntax"
)

type importedPackage struct {
	syntax *syntax.Import
	name   *types.PkgName
	used   bool
}

func (c *checker) declareImports(f *file) {
	f.imports = map[string]*importedPackage{}
	for _, spec := range f.syntax.Imports {
		pkg := c.loaded.Imports[spec.Path.Value]
		if pkg == nil {
			c.errorf(spec.Path.Range, "cannot import %q: no such package", spec.Path.Value)
			continue
		}
		name := pkg.Name()
		if spec.Name != nil {
			name = spec.Name.Value
		}
		imported := &importedPackage{syntax: spec, name: types.NewPkgName(token.NoPos, c.pkg, name, pkg)}
		switch other := f.imports[name]; {
		case name == "_":
			f.checked.BlankImports = append(f.checked.BlankImports, pkg.Path())
		case name == ".":
			f.dotImports = append(f.dotImports, imported)
		case other != nil:
			c.errorf(spec.Range, "%s is imported twice", name).Notef(other.syntax.Range, "it is also imported here")
		default:
			f.imports[name] = imported
		}
	}
}

// refuseImportCollisions reports each import that has the name of a declaration, as Go does.
func (c *checker) refuseImportCollisions() {
	for _, f := range c.files {
		for name, imported := range f.imports {
			const message = "%s is both imported and declared"
			const hint = "give the import another name: import other %q"
			if other, taken := c.claims[name]; taken {
				c.errorf(imported.syntax.Range, message, name).Hintf(hint, imported.syntax.Path.Value).Notef(other.by.at(), "%s is declared here", other)
			} else if object := c.loaded.Types.Scope().Lookup(name); object != nil {
				c.errorf(imported.syntax.Range, message, name).Hintf(hint, imported.syntax.Path.Value).Notef(c.loaded.GoRange(object.Pos()), "the Go code declares %s here", name)
			}
		}
	}
	for _, goFile := range c.loaded.GoFiles {
		for _, spec := range goFile.Imports {
			importPath, _ := strconv.Unquote(spec.Path.Value)
			name := importName(importPath, c.loaded.Imports[importPath])
			if spec.Name != nil {
				name = spec.Name.Name
			}
			if mine, taken := c.claims[name]; taken && name != "_" {
				if _, isConst := mine.by.syntax.(*syntax.Const); !isConst {
					c.errorf(mine.by.at(), "%s is also the name of a package that the Go code imports", mine).Notef(c.loaded.GoRange(spec.Pos()), "it is imported here")
				}
			}
		}
	}
}

// importName returns the name of an imported package. If the package was not loaded, it guesses the
// name from the path.
func importName(importPath string, pkg *types.Package) string {
	if pkg != nil {
		return pkg.Name()
	}
	return path.Base(importPath)
}

func (c *checker) warnOfUnusedImports() {
	for _, f := range c.files {
		for _, imported := range append(slices.Collect(maps.Values(f.imports)), f.dotImports...) {
			if !imported.used {
				c.diagnostics.Warnf(imported.syntax.Range, "%q is imported and not used", imported.syntax.Path.Value)
			}
		}
	}
}

// importFix returns an edit that adds an import at the top of the file, below any //go:build line.
func (c *checker) importFix(path string) *diag.Fix {
	source, line := c.file.syntax.Source, "import "+strconv.Quote(path)+"\n"
	if c.file.syntax.Constraint == "" {
		return &diag.Fix{At: source.Range(0, 0), Text: line + "\n"}
	}
	constraint := strings.Index(source.Text, "//go:build")
	end := int(source.Line(source.Range(constraint, constraint).Line()).End)
	return &diag.Fix{At: source.Range(end, end), Text: "\n\n" + strings.TrimSuffix(line, "\n")}
}

// packageNamed returns the package that e is the name of, or nil. Package time needs no import.
func (c *checker) packageNamed(e syntax.Expr) *types.Package {
	name, ok := e.(*syntax.Name)
	if !ok {
		return nil
	}
	return c.packageOf(name, c.resolve(name))
}

func (c *checker) packageOf(name *syntax.Name, m meaning) *types.Package {
	if imported, ok := m.(*types.PkgName); ok {
		c.noteName(name.Range, imported)
		c.file.imports[name.Value].used = true
		return imported.Imported()
	}
	if m == nil && name.Value == "time" {
		return c.timePackage
	}
	return nil
}

// packageMember returns the object that pkg exports under name. If there is none, it reports an
// error and returns nil.
func (c *checker) packageMember(pkg *types.Package, name *syntax.Name) types.Object {
	object := pkg.Scope().Lookup(name.Value)
	if object != nil && object.Exported() {
		c.noteName(name.Range, object)
		return object
	}
	var exported []string
	for _, candidate := range pkg.Scope().Names() {
		if token.IsExported(candidate) {
			exported = append(exported, candidate)
		}
	}
	offerEach(c, name, exported, pkg.Scope().Lookup)
	d := c.errorf(name.Range, "package %s has no %s", pkg.Name(), name.Value)
	if object != nil {
		d.Message = name.Value + " is private to package " + pkg.Name()
	}
	c.suggest(d, name.Value, func() []string { return exported })
	return nil
}

// timePackageOf returns package time. The loader skips that package if the rules have only regexes,
// but a const can still be a duration or a time. In that case timePackageOf returns a stand-in with
// just those two types.
func timePackageOf(loaded *load.Package) *types.Package {
	if pkg := loaded.Imports["time"]; pkg != nil {
		return pkg
	}
	pkg := types.NewPackage("time", "time")
	for name, underlying := range map[string]types.Type{"Duration": types.Typ[types.Int64], "Time": types.NewStruct(nil, nil)} {
		pkg.Scope().Insert(types.NewNamed(types.NewTypeName(token.NoPos, pkg, name, nil), underlying, nil).Obj())
	}
	return pkg
}
