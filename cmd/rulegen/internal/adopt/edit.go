package adopt

import (
	"bytes"
	"cmp"
	"go/ast"
	"go/format"
	"go/token"
	"slices"
	"strconv"
	"strings"

	"github.com/rulegen/rulegen/cmd/rulegen/pipeline"
)

// An editor collects replacements in the text of one file. Printing a changed syntax tree instead would
// reformat the file.
type editor struct {
	*file
	replacements []replacement
}

// A replacement puts text, in which lines end in "\n", in place of the bytes from start to end.
type replacement struct {
	start, end int
	text       string
}

// edit returns the content of f with its unpinned uses moved to the package dropIn, or nil if nothing
// changes. It sets onDropIn for each use.
func edit(f *file, dropIn string) []byte {
	e := &editor{file: f}
	for _, u := range f.uses {
		u.onDropIn = u.earlier
	}
	for _, standard := range f.regexpImports {
		if !standard.isDropIn {
			e.moveUses(standard, dropIn)
		}
	}
	for _, l := range f.loans {
		if l.arg.pinnedBy == nil && l.param.pinnedBy != nil {
			e.replace(l.end, l.end, ".Std()")
		}
	}
	if len(e.replacements) == 0 {
		return nil
	}
	return e.result()
}

// moveUses moves the unpinned uses that go through one import of the standard package. If some uses
// must stay, the file needs both packages. The larger group of uses then keeps its qualifier, so that
// the fewest lines change.
func (e *editor) moveUses(standard *regexpImport, dropIn string) {
	var moving, staying, neutral []*use
	for _, u := range e.uses {
		switch {
		case u.through != standard:
		case u.isNeutral():
			neutral = append(neutral, u)
		case u.pinnedBy == nil:
			moving = append(moving, u)
		default:
			staying = append(staying, u)
		}
	}
	existing := slices.IndexFunc(e.regexpImports, func(r *regexpImport) bool { return r.isDropIn && r.name != "_" && r.name != "." })
	switch {
	case len(moving) == 0:
	case existing >= 0 && standard.name != "." && len(staying) > 0:
		e.requalify(moving, e.regexpImports[existing].name)
	case existing >= 0 && standard.name != ".":
		moving = append(moving, neutral...)
		e.requalify(moving, e.regexpImports[existing].name)
		e.removeImport(standard)
	case len(staying) == 0:
		moving = append(moving, neutral...)
		e.switchImport(standard, dropIn)
	case len(staying) < len(moving):
		moving = append(moving, neutral...)
		name := e.unusedName("stdregexp")
		e.requalify(staying, name)
		e.replace(standard.spec.Pos(), standard.spec.Path.Pos(), name+" ")
		e.addImport(standard, string(e.between(standard.spec.Pos(), standard.spec.Path.Pos()))+strconv.Quote(dropIn))
	default:
		name := e.unusedName("fastregexp")
		e.requalify(moving, name)
		e.addImport(standard, name+" "+strconv.Quote(dropIn))
	}
	for _, u := range moving {
		u.onDropIn = true
	}
}

// requalify gives uses the qualifier name.
func (e *editor) requalify(uses []*use, name string) {
	for _, u := range uses {
		e.replacements = append(e.replacements, replacement{u.position.Offset, u.position.Offset + len(u.through.name), name})
	}
}

// unusedName returns name, with a number added if the text of a file in the folder already has it as
// an identifier other than a qualifier for regexp or the drop-in.
func (e *editor) unusedName(name string) string {
	taken := map[string]bool{}
	for _, f := range e.folder.files {
		for syntax := range ast.Preorder(f.File) {
			if id, ok := syntax.(*ast.Ident); ok && (f == e.file || f.regexpImportNamed(id.Name) == nil) {
				taken[id.Name] = true
			}
		}
	}
	unused := name
	for n := 2; taken[unused]; n++ {
		unused = name + strconv.Itoa(n)
	}
	return unused
}

// switchImport makes an import refer to path. In a list of imports it moves to the end, where goimports
// wants packages from outside the standard library, unless that would part it from a comment.
func (e *editor) switchImport(r *regexpImport, path string) {
	if len(r.decl.Specs) == 1 || r.spec.Doc != nil || !e.isAloneOnLine(r.spec.Pos(), r.spec.End()) {
		e.replace(r.spec.Path.Pos(), r.spec.Path.End(), strconv.Quote(path))
		return
	}
	e.removeImport(r)
	e.addImport(r, string(e.between(r.spec.Pos(), r.spec.Path.Pos()))+strconv.Quote(path))
}

// removeImport deletes an import, together with its line if that holds nothing else.
func (e *editor) removeImport(r *regexpImport) {
	start, end := r.spec.Pos(), r.spec.End()
	if !r.decl.Lparen.IsValid() {
		start = r.decl.Pos()
	}
	if e.isAloneOnLine(start, end) {
		start, end = e.lineStart(start), e.lineEnd(end)
	} else if rest := e.between(end, e.lineEnd(end)); bytes.HasPrefix(bytes.TrimSpace(rest), []byte(";")) {
		end += token.Pos(bytes.IndexByte(rest, ';') + 1)
	}
	e.replace(start, end, "")
}

// addImport adds the import spec, given as text, to the end of the declaration that holds beside.
func (e *editor) addImport(beside *regexpImport, spec string) {
	decl := beside.decl
	if !decl.Lparen.IsValid() || !e.isAloneOnLine(decl.Rparen, decl.End()) {
		if end := e.lineEnd(decl.End()); e.isAloneOnLine(decl.Pos(), decl.End()) {
			e.replace(end, end, "import "+spec+"\n")
		} else {
			e.replace(decl.Pos(), decl.Pos(), "import "+spec+"\n")
		}
		return
	}
	line := "\t" + spec + "\n"
	lastPath := decl.Specs[len(decl.Specs)-1].(*ast.ImportSpec).Path.Value
	if domain, _, _ := strings.Cut(lastPath, "/"); !strings.Contains(domain, ".") {
		line = "\n" + line // The standard library has a group of its own.
	}
	e.replace(e.lineStart(decl.Rparen), e.lineStart(decl.Rparen), line)
}

func (e *editor) replace(start, end token.Pos, text string) {
	e.replacements = append(e.replacements, replacement{e.tokens.Offset(start), e.tokens.Offset(end), text})
}

func (e *editor) between(start, end token.Pos) []byte {
	return e.content[e.tokens.Offset(start):e.tokens.Offset(end)]
}

func (e *editor) lineStart(pos token.Pos) token.Pos {
	return e.tokens.LineStart(e.tokens.PositionFor(pos, false).Line)
}

// lineEnd returns the position after the line break that follows pos.
func (e *editor) lineEnd(pos token.Pos) token.Pos {
	rest, _, _ := bytes.Cut(e.between(pos, e.FileEnd), []byte("\n"))
	return min(pos+token.Pos(len(rest))+1, e.FileEnd)
}

// isAloneOnLine reports whether only white space shares a line with the text from start to end.
func (e *editor) isAloneOnLine(start, end token.Pos) bool {
	return len(bytes.TrimSpace(e.between(e.lineStart(start), start)))+len(bytes.TrimSpace(e.between(end, e.lineEnd(end)))) == 0
}

// result returns the text with the replacements made. A file that was formatted as gofmt wants stays so,
// and in any other file the remaining bytes are untouched. Both keep their line ends and byte order mark.
func (e *editor) result() []byte {
	slices.SortStableFunc(e.replacements, func(a, b replacement) int { return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(a.end, b.end)) })
	newline := strings.TrimPrefix(string(pipeline.SavedLike(e.content, "\n")), "\uFEFF")
	var text []byte
	done := 0
	for _, r := range slices.Compact(e.replacements) { // Each build that includes a loan records it.
		text = append(append(text, e.content[done:r.start]...), strings.ReplaceAll(r.text, "\n", newline)...)
		done = r.end
	}
	text = append(text, e.content[done:]...)
	if bytes.Equal(formatted(e.content), e.content) {
		return formatted(text)
	}
	return text
}

// formatted returns Go source as gofmt prints it, but with its own line ends and byte order mark. Source
// with a syntax error is returned as it is.
func formatted(source []byte) []byte {
	result, err := format.Source(source)
	if err != nil {
		return source
	}
	return pipeline.SavedLike(source, string(result))
}
