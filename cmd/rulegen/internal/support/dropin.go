package support

import (
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/rulegen/rulegen/codegen"
	rulegen "github.com/rulegen/rulegen/runtime"
)

// DropInFolder is the folder of the package that stands in for Go's regexp, both within the runtime
// and within a module's copy of it.
const DropInFolder = "regexp"

// DropInFiles returns, by name, the files of the package that stands in for Go's regexp, made to
// import the support package from runtimePath. The package is never cut, since it must offer all of
// regexp, and its files are not merged, so that a recording build can replace one of them.
func DropInFiles(runtimePath string) map[string][]byte {
	files := map[string][]byte{}
	names, _ := fs.Glob(rulegen.Files, DropInFolder+"/*.go") // The pattern is valid, and the files are embedded.
	for _, name := range names {
		if strings.HasSuffix(name, "_test.go") {
			continue
		}
		content, _ := rulegen.Files.ReadFile(name)
		text := strings.NewReplacer("\r\n", "\n", `"`+OwnPath, `"`+runtimePath).Replace(string(content))
		files[path.Base(name)] = fmt.Appendf(nil, "%s\n\n//go:build %s\n\n%s", codegen.Header, codegen.Language, text)
	}
	return files
}
