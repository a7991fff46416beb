package lsp

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"go.lsp.dev/uri"
)

// pathsIgnoreCase says that package filepath takes "c:\shop" and "C:\Shop" for the same folder. Tests set it.
var pathsIgnoreCase = runtime.GOOS == "windows"

// pathOf returns the path of a file URI. Every path enters the server here, and gets the one
// spelling under which the rest of the server can compare it with ==.
//
// The checker names files relative to the working folder, so their absolute paths come back in that
// folder's spelling. On Windows an editor's spelling often differs: VS Code sends "c:" for "C:".
func pathOf(file uri.URI) string {
	if !pathsIgnoreCase {
		return file.FsPath()
	}
	workingFolder, _ := os.Getwd() // Without a working folder the checker keeps paths absolute.
	return respell(file.FsPath(), workingFolder, string(filepath.Separator))
}

// respell gives a path an upper-case drive letter, and then the model's spelling of the leading
// folders that the two have in common. With the model `C:\Work\Tools`, `c:\work\shop` becomes `C:\Work\shop`.
func respell(path, model, separator string) string {
	names := strings.Split(path, separator)
	if strings.HasSuffix(names[0], ":") {
		names[0] = strings.ToUpper(names[0])
	}
	for i, name := range strings.Split(model, separator) {
		if i == len(names) || !strings.EqualFold(name, names[i]) {
			break
		}
		names[i] = name
	}
	return strings.Join(names, separator)
}

// uriOf returns the URI of a path. For an open file that is the URI that the editor sent, whatever its spelling.
func (s *server) uriOf(path string) uri.URI {
	if doc, ok := s.open[path]; ok {
		return doc.uri
	}
	return uri.File(path)
}
