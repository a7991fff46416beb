package load

import (
	"bytes"
	"go/scanner"
	"go/token"
	"strings"
)

// HasHeader reports whether content has the line header, which marks a generated file, with only
// comments above it.
func HasHeader(content []byte, header string) bool {
	_, found := AboveHeader(content, header)
	return found
}

// AboveHeader returns the comments, such as a licence, that stand above the line that marks generated files.
func AboveHeader(content []byte, header string) (above []byte, found bool) {
	content = bytes.TrimPrefix(content, []byte("\uFEFF"))
	file := token.NewFileSet().AddFile("", -1, len(content))
	var tokens scanner.Scanner
	tokens.Init(file, content, nil, scanner.ScanComments)
	for {
		position, kind, text := tokens.Scan()
		if kind != token.COMMENT {
			return nil, false
		}
		if strings.HasPrefix(text, header) {
			return content[:file.Offset(position)], true
		}
	}
}
