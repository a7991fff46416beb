package support

import (
	"fmt"
	"go/format"
	"io/fs"
	"strings"

	"github.com/rulegen/rulegen/codegen"
	rulegen "github.com/rulegen/rulegen/runtime"
)

// DropInFolder is the folder of the package that stands in for Go's regexp, both within the runtime
// and within a module's copy of it.
const DropInFolder = "regexp"

// DropInFiles returns, by their paths from its folder, the files of the package that stands in for Go's regexp, made to
// have the path importPath and to import the support package from runtimePath.
//
// The package is never cut, since it must offer all of
// regexp, and its files are not merged, so that a recording build can replace one of them.
func DropInFiles(runtimePath, importPath string) map[string][]byte {
	files := map[string][]byte{}
	names, _ := fs.Glob(rulegen.Files, DropInFolder+"/*.go") // The pattern is valid, and the files are embedded.
	below, _ := fs.Glob(rulegen.Files, DropInFolder+"/known/*.go")
	for _, name := range append(names, below...) {
		if strings.HasSuffix(name, "_test.go") {
			continue
		}
		content, _ := rulegen.Files.ReadFile(name)
		text := strings.NewReplacer("\r\n", "\n", `"`+OwnPath+"/"+DropInFolder, `"`+importPath, `"`+OwnPath, `"`+runtimePath).Replace(string(content))
		adapted := fmt.Appendf(nil, "%s\n\n//go:build %s\n\n%s", codegen.Header, codegen.Language, text)
		// Formatting sorts the changed imports. It cannot fail, since an import path needs no escapes.
		files[strings.TrimPrefix(name, DropInFolder+"/")], _ = format.Source(adapted)
	}
	return files
}
