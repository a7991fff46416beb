// Package lower turns ir into hir: it chooses how each thing will run.
package lower

import (
	"github.com/rulegen/rulegen/hir"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/lower/matcher"
)

// Config adjusts lowering. The zero value is what users get.
type Config struct {
	// Off names techniques to leave out. Results never depend on it.
	Off map[string]bool
}

// Program lowers every declaration of source.
func Program(source *ir.Program, config Config) *hir.Program {
	program := &hir.Program{Source: source}
	for _, file := range source.Files {
		lowered := &hir.File{Source: file}
		for _, decl := range file.Decls {
			if regex, ok := decl.(*ir.Regex); ok {
				lowered.Matchers = append(lowered.Matchers, matcher.Lower(regex, config.Off))
			}
		}
		program.Files = append(program.Files, lowered)
	}
	return program
}
