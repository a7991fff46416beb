package sheet

import (
	"embed"
	"io/fs"
)

// csvSource has the files of this package that use only Go 1.24, the standard library and the runtime.
//
//go:embed csv.go facts.go notation.go pointer.go sheet.go text.go totals.go
var csvSource embed.FS

// noWorkbooks takes the place of the other files, which need a library that the user's module lacks.
const noWorkbooks = `package sheet

import (
	"errors"
	"io"
)

func openWorkbook(io.Reader, Options) (*Sheet, error) {
	return nil, errors.New("is a workbook, which this program cannot read; save it as \"CSV UTF-8\", or use \"rulegen run\" in the rules' folder")
}
`

// SourceForCSV returns, by name, the Go files of a copy of this package that refuses workbooks.
// A built program reads CSV with it.
func SourceForCSV() map[string][]byte {
	files := map[string][]byte{"workbook.go": []byte(noWorkbooks)}
	names, _ := fs.Glob(csvSource, "*.go") // cannot fail: the pattern is valid
	for _, name := range names {
		files[name], _ = csvSource.ReadFile(name) // cannot fail for an embedded file
	}
	return files
}
