package support

import (
	"regexp"
	"strings"

	"github.com/rulegen/rulegen/codegen"
)

var (
	assemblyWord = regexp.MustCompile(`·?\w+`) // without the <> of a private name, which a macro may add to its argument
	blankLines   = regexp.MustCompile(`\n{3,}`)
	definition   = regexp.MustCompile(`^(#define|#include|TEXT|DATA|GLOBL)\s+"?(·?\w+)`)
)

// cutAssembly sets the parts of an assembly file. A comment at the margin goes with what follows it.
func cutAssembly(f *file) {
	// What stands above the includes describes the whole file, and comes with any part of it.
	whole := symbol{f.name, ""}
	var current, function *part
	var comment string
	continued := false
	for line := range strings.Lines(buildLine.ReplaceAllString(f.text, "")) {
		code, _, _ := strings.Cut(line, "//")
		found := definition.FindStringSubmatch(code)
		switch {
		case continued:
		case strings.HasPrefix(line, "//") || line == "\n":
			comment += line
			continue
		case found == nil:
			current = function
		default:
			current = &part{file: f, names: []symbol{f.assemblySymbol(found[2])}, needs: []symbol{whole}}
			f.parts = append(f.parts, current)
			switch found[1] {
			case "#include":
				current.names, current.include = []symbol{whole}, found[2]
			case "#define":
				current.macro = found[2]
			case "TEXT":
				function = current
			}
		}
		current.text += comment + line
		comment, continued = "", strings.HasSuffix(strings.TrimSpace(code), `\`)
		for _, word := range assemblyWord.FindAllString(code, -1) {
			current.needs = append(current.needs, f.assemblySymbol(word))
			// go_asm.h has const_name for a constant, and Type_field for the offset of a field.
			if owner, member, ok := strings.Cut(word, "_"); owner == "const" {
				current.needs = append(current.needs, symbol{f.folder(), member})
			} else if ok && owner != "" {
				current.needs = append(current.needs, symbol{f.folder(), owner})
			}
		}
	}
}

func (f *file) assemblySymbol(word string) symbol {
	if name, inGo := strings.CutPrefix(word, "·"); inGo {
		return symbol{f.folder(), name}
	}
	return symbol{f.name, word}
}

// mergeAssembly writes parts of one package and architecture as a file.
func mergeAssembly(parts []*part) string {
	var body strings.Builder
	defined, included := map[string]bool{}, map[string]bool{}
	for _, p := range parts {
		if p.include != "" && included[p.include] {
			body.WriteString(p.text[:strings.LastIndex(p.text, "#include")])
			continue
		}
		if p.macro != "" && defined[p.macro] { // by another file
			body.WriteString("\n#undef " + p.macro + "\n")
		}
		defined[p.macro], included[p.include] = true, true
		body.WriteString(p.text)
	}
	return blankLines.ReplaceAllString(codegen.Header+"\n\n//go:build "+parts[0].file.constraint.String()+"\n\n"+body.String(), "\n\n")
}
