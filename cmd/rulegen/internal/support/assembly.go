package support

import (
	"regexp"
	"strings"

	"github.com/rulegen/rulegen/codegen"
)

var (
	// omits the <> of a private name, since a macro may add that to its argument
	assemblyWord = regexp.MustCompile(`·?\w+`)
	blankLines   = regexp.MustCompile(`\n{3,}`)
	definition   = regexp.MustCompile(`^(#define|#include|TEXT|DATA|GLOBL)\s+"?(·?\w+)`)
)

// cutAssembly splits an assembly file into parts, and stores them in f.parts. An unindented comment
// belongs to the part below it.
func cutAssembly(f *file) {
	// The file's opening comment and its #include lines define this symbol, which every part of the
	// file needs.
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

// mergeAssembly returns the text of one assembly file that holds parts, which share a package and
// an architecture.
func mergeAssembly(parts []*part) string {
	var body strings.Builder
	defined, included := map[string]bool{}, map[string]bool{}
	for _, p := range parts {
		if p.include != "" && included[p.include] {
			body.WriteString(p.text[:strings.LastIndex(p.text, "#include")])
			continue
		}
		if p.macro != "" && defined[p.macro] { // Another of the merged files has defined the same macro.
			body.WriteString("\n#undef " + p.macro + "\n")
		}
		defined[p.macro], included[p.include] = true, true
		body.WriteString(p.text)
	}
	return blankLines.ReplaceAllString(codegen.Header+"\n\n//go:build "+parts[0].file.constraint.String()+"\n\n"+body.String(), "\n\n")
}
