package adopt

import (
	"bytes"
	"cmp"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/rulegen/rulegen/cmd/rulegen/pipeline"
	"github.com/rulegen/rulegen/frontend/diag"
)

// An editor changes pieces of a Go file's text. Printing a changed tree would misplace its comments.
type editor struct {
	file        *ast.File
	tokens      *token.File
	source      []byte
	edits       []edit
	needsRegexp bool       // new code mentions the package
	kept        []ast.Node // removed here, and copied to elsewhere in the file
}

type edit struct {
	start, end token.Pos
	text       string
	isLines    bool // whole lines, which are added even amid what is removed
}

func (e *editor) isRemoved(position token.Pos) bool {
	return slices.ContainsFunc(e.edits, func(edit edit) bool { return edit.start <= position && position < edit.end })
}

func (e *editor) survives(use inspector.Cursor) bool {
	position := use.Node().Pos()
	return !e.isRemoved(position) || slices.ContainsFunc(e.kept, func(node ast.Node) bool { return within(position, node) })
}

// removeDeclarations deletes specs and statements, and a group once it is empty. It returns the
// comments that went with each.
func (e *editor) removeDeclarations(declarations []inspector.Cursor) map[ast.Node][]*ast.Comment {
	members := map[ast.Node][]ast.Node{} // by the group or the block around them
	for _, declaration := range declarations {
		parent := declaration.Parent().Node()
		members[parent] = append(members[parent], declaration.Node())
	}
	comments := map[ast.Node][]*ast.Comment{}
	for parent, nodes := range members {
		slices.SortFunc(nodes, func(a, b ast.Node) int { return cmp.Compare(a.Pos(), b.Pos()) })
		group, isGroup := parent.(*ast.GenDecl)
		if !isGroup || len(nodes) < len(group.Specs) {
			for _, node := range nodes {
				_, isLoop := parent.(*ast.ForStmt)
				comments[node] = e.remove(node, !isLoop)
			}
			continue
		}
		for _, comment := range e.remove(group, true) {
			// A comment belongs to the first member that does not end on an earlier line.
			i := slices.IndexFunc(nodes, func(node ast.Node) bool { return e.line(node.End()) >= e.line(comment.Pos()) })
			owner := nodes[(i+len(nodes))%len(nodes)]
			comments[owner] = append(comments[owner], comment)
		}
	}
	return comments
}

func (e *editor) line(position token.Pos) int { return e.tokens.PositionFor(position, false).Line }

var semicolon = regexp.MustCompile(`^[ \t]*;[ \t]*`)

// remove deletes a node, and returns the comments that go with it: if it has its lines to itself,
// those directly above it and after it too.
func (e *editor) remove(node ast.Node, withSemicolon bool) []*ast.Comment {
	start, end := node.Pos(), node.End()
	if withSemicolon {
		end += token.Pos(len(semicolon.Find(e.between(end, e.file.FileEnd))))
	}
	ownEnd := end
	if e.startsLine(start) {
		for _, comment := range commentsBetween(e.file, end, e.file.FileEnd) {
			if len(bytes.Trim(e.between(end, comment.Pos()), " \t")) == 0 {
				end = comment.End()
			}
		}
		if rest, _, _ := bytes.Cut(e.between(end, e.file.FileEnd), []byte("\n")); len(bytes.TrimSpace(rest)) == 0 {
			for _, comment := range slices.Backward(commentsBetween(e.file, e.file.FileStart, start)) {
				// A directive of Go's own, such as go:generate, is about more than the next line.
				if strings.HasPrefix(comment.Text, "//go:") || !e.startsLine(comment.Pos()) || e.line(comment.End())+1 != e.line(start) {
					break
				}
				start = comment.Pos()
			}
			start, end = e.tokens.LineStart(e.line(start)), min(end+token.Pos(len(rest))+1, e.file.FileEnd)
			comments := commentsBetween(e.file, start, end)
			e.edits = append(e.edits, edit{start: start, end: end})
			return comments
		}
		end = ownEnd
	}
	e.edits = append(e.edits, edit{start: start, end: end})
	return commentsBetween(e.file, start, end)
}

func (e *editor) between(start, end token.Pos) []byte {
	return e.source[e.tokens.Offset(start):e.tokens.Offset(end)]
}

func (e *editor) startsLine(position token.Pos) bool {
	return len(bytes.TrimSpace(e.between(e.tokens.LineStart(e.line(position)), position))) == 0
}

func (e *editor) indentOf(node ast.Node) string {
	before := string(e.between(e.tokens.LineStart(e.line(node.Pos())), node.Pos()))
	return before[:len(before)-len(strings.TrimLeft(before, " \t"))]
}

// insertBefore adds the lines of a statement, of which the first is not yet indented.
func (e *editor) insertBefore(statement ast.Node, lines string) {
	at := statement.Pos()
	if e.startsLine(at) {
		at, lines = e.tokens.LineStart(e.line(at)), e.indentOf(statement)+lines
	}
	e.edits = append(e.edits, edit{at, at, lines, true})
}

// insertAfterImports adds lines, set off by a blank one.
func (e *editor) insertAfterImports(lines string) {
	end := e.file.Name.End()
	for _, decl := range e.file.Decls {
		if group, ok := decl.(*ast.GenDecl); ok && group.Tok == token.IMPORT {
			end = group.End()
		}
	}
	at := e.file.FileEnd
	if next := e.line(end) + 1; next <= e.tokens.LineCount() {
		at = e.tokens.LineStart(next)
	}
	if rest, _, _ := bytes.Cut(e.between(at, e.file.FileEnd), []byte("\n")); len(bytes.TrimSpace(rest)) > 0 {
		lines += "\n"
	}
	e.edits = append(e.edits, edit{at, at, "\n" + lines, true})
}

func (e *editor) appendDeclaration(lines string) {
	e.edits = append(e.edits, edit{e.file.FileEnd, e.file.FileEnd, "\n" + lines, true})
}

var (
	endsInBlankLine     = regexp.MustCompile(`\n[ \t]*\r?\n\z`)
	opensBlock          = regexp.MustCompile(`[({]\r?\n\z`)
	startsWithBlankLine = regexp.MustCompile(`\A[ \t]*\r?\n`)
	closesBlock         = regexp.MustCompile(`\A[ \t]*[)}]`)
)

// result returns the edited file, in which lines without an edit keep their bytes. A file that gofmt
// accepted still passes it, unless that would take moving the columns of such lines: then it is misaligned.
func (e *editor) result() (edited []byte, misaligned bool, err error) {
	text := e.applied()
	original := diag.NewSource("", e.source).Text
	formatted, err := format.Source([]byte(original))
	if err != nil || !bytes.Equal(pipeline.SavedLike(e.source, string(formatted)), e.source) {
		_, err := parser.ParseFile(token.NewFileSet(), "", text, parser.SkipObjectResolution)
		return text, false, err
	}
	formatted, err = format.Source(text)
	if err != nil {
		return nil, false, err
	}
	formatted = pipeline.SavedLike(e.source, diag.NewSource("", formatted).Text)
	before, after := countLines(e.source), countLines(formatted)
	for line, count := range countLines(text) {
		if after[line] < min(count, before[line]) && strings.TrimSpace(line) != "" {
			return text, true, nil
		}
	}
	return formatted, false, nil
}

func countLines(text []byte) map[string]int {
	counts := map[string]int{}
	for line := range bytes.Lines(text) {
		counts[string(line)]++
	}
	return counts
}

// applied returns the file's text with the edits made.
func (e *editor) applied() []byte {
	slices.SortStableFunc(e.edits, func(a, b edit) int {
		// At one place, what is inserted comes first, and then what takes the most away.
		return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(min(a.end-a.start, 1), min(b.end-b.start, 1)), cmp.Compare(b.end, a.end))
	})
	newline := string(bytes.TrimPrefix(pipeline.SavedLike(e.source, "\n"), []byte("\uFEFF")))
	var text []byte
	done, afterRemoval := e.file.FileStart, false
	add := func(next []byte) {
		if len(next) == 0 {
			return
		}
		// Removed lines leave no blank line too many.
		if tail := text[max(len(text)-80, 0):]; afterRemoval && (endsInBlankLine.Match(tail) || opensBlock.Match(tail)) {
			next = next[len(startsWithBlankLine.Find(next)):]
			if closesBlock.Match(next) {
				text = append(bytes.TrimRight(text, " \t\r\n"), newline...)
			}
		}
		text, afterRemoval = append(text, next...), afterRemoval && len(next) == 0
	}
	for _, edit := range e.edits {
		if edit.start < done && !edit.isLines {
			done = max(done, edit.end)
			continue
		}
		add(e.between(done, max(done, edit.start)))
		add([]byte(strings.ReplaceAll(edit.text, "\n", newline)))
		done, afterRemoval = max(done, edit.end), afterRemoval || edit.text == ""
	}
	add(e.between(done, e.file.FileEnd))
	if afterRemoval {
		text = append(bytes.TrimRight(text, " \t\r\n"), newline...)
	}
	return text
}
