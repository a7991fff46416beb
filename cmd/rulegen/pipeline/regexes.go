package pipeline

import (
	"path/filepath"
	"strings"

	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/load"
	"github.com/rulegen/rulegen/frontend/regex"
	"github.com/rulegen/rulegen/frontend/syntax"
	"github.com/rulegen/rulegen/ir"
)

// checkRegexes checks a package whose declarations are all regexes written as one literal.
func checkRegexes(pkg *load.Package) (program *ir.Program, problems diag.List) {
	program = &ir.Program{Package: pkg.Types}
	for _, file := range pkg.Files {
		checked := &ir.File{Name: filepath.Base(file.Source.Name)}
		program.Files = append(program.Files, checked)
		for _, decl := range file.Decls {
			declared, ok := decl.(*syntax.Regex)
			if !ok {
				problems.Errorf(decl.Span(), "only regexes can be compiled")
				continue
			}
			literal, ok := declared.Pattern.(*syntax.StringLit)
			if !ok {
				problems.Errorf(declared.Pattern.Span(), "a pattern must be one literal")
				continue
			}
			parsed, err := regex.Parse(literal.Value)
			if err != nil {
				problems.Errorf(literal.RangeOf(err.Offset), "%s", err.Message)
				continue
			}
			result := &ir.Regex{Pattern: parsed}
			result.Name, result.Pos = declared.Name.Value, ir.Pos{File: checked.Name, Line: declared.Line(), Column: declared.Column()}
			if strings.Join(parsed.Names, "") != "" {
				result.GroupsType = result.Name + "Groups"
			}
			checked.Decls = append(checked.Decls, result)
		}
	}
	return program, problems
}
