package check

import (
	"path/filepath"
	"unicode/utf8"

	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/ir"
)

// positions finds columns in constant time. Counting from the start of the line for every node
// would be quadratic in a long line.
type positions struct {
	file       string
	text       string
	charsAhead []int32 // the characters before each block of the text
}

const positionBlock = 32

func newPositions(source *diag.Source) *positions {
	p := &positions{file: filepath.Base(source.Name), text: source.Text}
	total := 0
	for start := 0; start <= len(p.text); start += positionBlock {
		p.charsAhead = append(p.charsAhead, int32(total))
		total += countStarts(p.text[start:min(start+positionBlock, len(p.text))])
	}
	return p
}

// countStarts counts the characters that start in text, which may begin or end within one.
func countStarts(text string) (n int) {
	for i := range len(text) {
		if utf8.RuneStart(text[i]) {
			n++
		}
	}
	return n
}

func (p *positions) charsBefore(offset int32) int {
	return int(p.charsAhead[offset/positionBlock]) + countStarts(p.text[offset-offset%positionBlock:offset])
}

func (c *checker) pos(at diag.Range) ir.Pos {
	p := c.positions[at.Source]
	if p == nil {
		p = newPositions(at.Source)
		c.positions[at.Source] = p
	}
	line := at.Line()
	return ir.Pos{File: p.file, Line: line, Column: p.charsBefore(at.Start) - p.charsBefore(at.Source.Line(line).Start) + 1}
}
