package adopt

import (
	"bytes"
	"cmp"
	"go/ast"
	"go/format"
	"go/token"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/rulegen/rulegen/cmd/rulegen/pipeline"
	"github.com/rulegen/rulegen/frontend/diag"
)

// An editor changes pieces of a Go file's text. Printing a changed tree would misplace its comments.
type editor struct {
	file   *ast.File
	tokens *token.File
	source []byte
	edits  []edit
}

type edit struct {
	start, end token.Pos
	text       string
}

func (e *editor) replace(node ast.Node, text string) {
	e.edits = append(e.edits, edit{node.Pos(), node.End(), text})
}

func (e *editor) isRemoved(position token.Pos) bool {
	return slices.ContainsFunc(e.edits, func(edit edit) bool { return edit.start <= position && position < edit.end })
}

func (e *editor) survives(use inspector.Cursor) bool { return !e.isRemoved(use.Node().Pos()) }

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
		group, isGroup := parent.(*ast.GenDecl)
		if !isGroup || len(nodes) < len(group.Specs) {
			for _, node := range nodes {
				comments[node] = e.remove(node)
			}
			continue
		}
		for _, comment := range e.remove(group) {
			// A comment belongs to the first member that does not end on an earlier line.
			i := slices.IndexFunc(nodes, func(node ast.Node) bool { return e.line(node.End()) >= e.line(comment.Pos()) })
			owner := nodes[(i+len(nodes))%len(nodes)]
			comments[owner] = append(comments[owner], comment)
		}
	}
	return comments
}

func (e *editor) line(position token.Pos) int { return e.tokens.PositionFor(position, false).Line }

// remove deletes a node, and returns the comments that go with it: if it has its lines to itself,
// those directly above it and after it too.
func (e *editor) remove(node ast.Node) []*ast.Comment {
	start, end := node.Pos(), node.End()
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
			e.edits = append(e.edits, edit{start, end, ""})
			return comments
		}
		end = node.End()
	}
	e.edits = append(e.edits, edit{start, end, ""})
	return commentsBetween(e.file, start, end)
}

func (e *editor) between(start, end token.Pos) []byte {
	return e.source[e.tokens.Offset(start):e.tokens.Offset(end)]
}

func (e *editor) startsLine(position token.Pos) bool {
	return len(bytes.TrimSpace(e.between(e.tokens.LineStart(e.line(position)), position))) == 0
}

// insertAfterImports adds a line, set off by blank ones.
func (e *editor) insertAfterImports(line string) {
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
	e.edits = append(e.edits, edit{at, at, "\n" + line + "\n\n"})
}

// result returns the edited file, formatted, and saved as the original was.
func (e *editor) result() ([]byte, error) {
	slices.SortStableFunc(e.edits, func(a, b edit) int { return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(a.end, b.end)) })
	var text bytes.Buffer
	done := e.file.FileStart
	keepUpTo := func(end token.Pos) {
		kept := e.between(done, max(done, end))
		// gofmt would keep the blank line that a removal leaves at the top of a group or a block.
		if before := bytes.TrimRight(text.Bytes(), "\r\n"); len(before) < text.Len() && (bytes.HasSuffix(before, []byte("(")) || bytes.HasSuffix(before, []byte("{"))) {
			kept = bytes.TrimLeft(kept, "\r\n")
		}
		text.Write(kept)
	}
	for _, edit := range e.edits {
		keepUpTo(edit.start)
		text.WriteString(edit.text)
		done = max(done, edit.end)
	}
	keepUpTo(e.file.FileEnd)
	formatted, err := format.Source(text.Bytes())
	return pipeline.SavedLike(e.source, diag.NewSource("", formatted).Text), err
}
