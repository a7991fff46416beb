package load

import (
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/rulegen/rulegen/frontend/diag"
)

// listTypes loads the types of the packages at paths, normally from the go command's export data.
// If one of them does not compile, all are type-checked from source instead, without function
// bodies, which is slower.
func (p *Package) listTypes(overlay Overlay, paths []string) ([]*packages.Package, error) {
	const mode = packages.NeedName | packages.NeedTypes
	listed, err := p.list(mode|packages.NeedExportFile, overlay, paths...)
	isBroken := func(pkg *packages.Package) bool {
		return pkg.Name != "" && pkg.ExportFile == "" && pkg.PkgPath != "unsafe"
	}
	if err != nil || !slices.ContainsFunc(listed, isBroken) {
		return listed, err
	}
	sources := map[string][]byte{}
	for name, content := range overlay {
		sources[name] = content
		if content == nil { // An overlay of go/packages cannot delete a file, so exclude it from the build.
			sources[name] = []byte("//go:build ignore\n\npackage deleted\n")
		}
	}
	config := p.packagesConfig(mode | packages.NeedImports | packages.NeedDeps)
	config.Overlay, config.ParseFile = sources, parseDeclarations
	return packages.Load(config, paths...)
}

// parseDeclarations parses a Go file and replaces each function body by `for {}`. That body is
// valid for any signature, so errors in the real bodies go unnoticed.
func parseDeclarations(fset *token.FileSet, name string, content []byte) (*ast.File, error) {
	file, err := parser.ParseFile(fset, name, content, parser.SkipObjectResolution)
	for node := range ast.Preorder(file) {
		if body, ok := node.(*ast.BlockStmt); ok && len(body.List) > 0 {
			body.List = []ast.Stmt{&ast.ForStmt{For: body.Lbrace, Body: &ast.BlockStmt{Lbrace: body.Lbrace, Rbrace: body.Lbrace}}}
		}
	}
	return file, err
}

// firstFault returns the first error in the declarations of an imported package or of its
// dependencies, if there is one.
func (p *Package) firstFault(imported *packages.Package) (problems diag.List) {
	for pkg := range packages.Postorder([]*packages.Package{imported}) {
		var place, message string
		if i := slices.IndexFunc(pkg.Errors, func(e packages.Error) bool { return e.Kind != packages.TypeError }); i >= 0 {
			place, message = pkg.Errors[i].Pos, strings.Join(strings.Fields(pkg.Errors[i].Msg), " ")
		}
		for _, fault := range pkg.TypeErrors {
			// A soft error, such as an unused import, comes from removing the bodies.
			if message == "" && !fault.Soft {
				place, message = fault.Fset.Position(fault.Pos).String(), fault.Msg
			}
		}
		if message == "" {
			continue
		}
		if place != "" && place != "-" {
			message = p.Config.Display(place) + ": " + message
		}
		problems.Errorf(diag.Range{}, "the imported package %s does not compile: %s", imported.PkgPath, message)
		break
	}
	return problems
}
