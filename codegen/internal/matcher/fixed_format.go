package matcher

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/rulegen/rulegen/hir/match"
)

// fixedFormat writes code that returns whether the whole text has the format op. Its only branch is
// on the length of the text.
func (w *writer) fixedFormat(op *match.FixedFormat, fail *label) {
	const perLine = 4
	w.goToIf(w.length().Op("!=").Lit(op.Length()), fail)
	var lookups, literals, choices []jen.Code
	offset := 0
	at := func(more int) *jen.Statement { return text().Index(jen.Lit(offset + more)) }
	for _, seqs := range op.Fields {
		switch set := seqs[0][0]; {
		case len(seqs) > 1 || len(seqs[0]) > 1:
			choices = append(choices, w.call("Bit", w.branchesAccepting(seqs, at).Op("!=").Lit(0)))
		case set.Len() == 1:
			literals = append(literals, w.call("Bit", at(0).Op("==").Add(byteLiteral(set.First()))))
		default:
			lookups = append(lookups, w.byteTable(set).Index(at(0)))
		}
		offset += len(seqs[0])
	}
	lines := slices.Concat(slices.Collect(slices.Chunk(lookups, perLine)), slices.Collect(slices.Chunk(literals, perLine)), slices.Collect(slices.Chunk(choices, 1)))
	fits := w.variable("fits", w.file.Universe("byte"))
	w.comment("Each test keeps the lowest bit set if it passes, so that none needs a branch.")
	w.set(fits, jen.Lit(1))
	for _, tests := range lines {
		w.add(w.read(fits).Op("&=").Add(joined("&", tests)))
	}
	w.leave(jen.Return(w.read(fits).Op("!=").Lit(0)))
}
