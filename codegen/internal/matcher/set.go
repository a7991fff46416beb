package matcher

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/rulegen/rulegen/codegen/internal/gen"
	"github.com/rulegen/rulegen/hir/match"
	"github.com/rulegen/rulegen/runtime/matching"
)

// DeclareSet writes the package-level value of a regex set.
func DeclareSet(file *gen.File, set *match.Set) {
	name, literal := set.Source.Name, SetLiteral
	if set.Source.Known {
		literal = knownLiteral
	} else if slices.ContainsFunc(set.Members, func(m match.Member) bool { return m.Exact != nil }) {
		literal = lookSetLiteral
	}
	file.Declare(jen.Var().Id(name).Op("=").Op("&").Add(literal(file, set)), set.Source.DocOr(name+" is a compiled regex set.")...)
}

// SetLiteral returns a composite literal of the runtime's type Set for set.
func SetLiteral(file *gen.File, set *match.Set) *jen.Statement {
	return packedLiteral(file, set, PackSet(set))
}

// lookSetLiteral returns a composite literal of the runtime's type LookSet for set, some of whose
// patterns have lookaround or atomic groups.
func lookSetLiteral(file *gen.File, set *match.Set) *jen.Statement {
	packed, charSets := PackSet(set), map[string]int{}
	for number, definition := range packed.CharSets {
		charSets[definition] = number
	}
	var exact []jen.Code
	for i, member := range set.Members {
		if member.Exact != nil {
			exact = append(exact, jen.Lit(i).Op(":").Lit(shareCharSets(member.Exact.Encode(), packed, charSets)))
		}
	}
	return file.Matching("LookSet").Add(gen.Lines(
		gen.Field("Set", packedLiteral(file, set, packed)),
		gen.Field("Exact", jen.Index().Add(file.Universe("string"), gen.Lines(exact...)))))
}

// packedLiteral returns a composite literal of the runtime's type Set with the tables in packed,
// which [PackSet] made from set.
func packedLiteral(file *gen.File, set *match.Set, packed *matching.Set) *jen.Statement {
	patterns := make([]jen.Code, len(packed.Patterns))
	for i, p := range packed.Patterns {
		// Build each pattern as plain text. With thousands of patterns, a jennifer token for each
		// field would be slow.
		text := "{"
		if p.Name != "" {
			text += "Name: " + strconv.Quote(p.Name) + ", "
		}
		text += "Source: " + quotedPattern(p.Source) + ",\n"
		if p.Literal != "" {
			text += "Literal: " + strconv.Quote(p.Literal) + ", "
		}
		if p.Groups != "" {
			text += "Groups: " + strconv.Quote(p.Groups) + ", "
		}
		about := fmt.Sprintf("%d: %s", i, set.Members[i].Method())
		entry := gen.Comment(about).Line().Id(text)
		if p.Unverified {
			entry.Add(gen.Field("Unverified", file.Universe("true"))).Op(",")
		}
		if p.SpansText {
			entry.Add(gen.Field("SpansText", file.Universe("true"))).Op(",")
		}
		if p.Anchored {
			entry.Add(gen.Field("Anchored", file.Universe("true"))).Op(",")
		}
		patterns[i] = entry.Id("Program: " + strconv.Quote(p.Program) + "}")
	}
	head := jen.Null()
	for _, line := range set.Division() {
		head.Add(gen.Comment(line + ".")).Line()
	}
	fields := []jen.Code{head.Add(gen.Field("Patterns", jen.Index().Add(file.Matching("Pattern"), gen.Lines(patterns...))))}
	if len(packed.CharSets) > 0 {
		charSets := gen.Each(packed.CharSets, quoted)
		fields = append(fields, gen.Field("CharSets", jen.Index().Add(file.Universe("string"), gen.Lines(charSets...))))
	}
	fields = withList(file, withList(file, fields, "Starting", packed.Starting), "Ending", packed.Ending)
	fields = withList(file, withList(file, fields, "Seeking", packed.Seeking), "SeekingBack", packed.SeekingBack)
	fields = withList(file, fields, "Alone", packed.Alone)
	fields = append(fields, gen.Field("CacheBytes", jen.Lit(packed.CacheBytes)))
	if set.LongGap != 0 {
		fields = append(fields, gen.Field("LongGap", jen.Lit(set.LongGap)))
	}
	if w := &packed.Factors; len(w.List) > 0 {
		fields = append(fields, gen.Field("Factors", factorsLiteral(file, set, w)))
	}
	return file.Matching("Set").Add(gen.Lines(fields...))
}

// withList appends to fields a field called name that holds numbers, unless there are none.
func withList(file *gen.File, fields []jen.Code, name string, numbers []uint32) []jen.Code {
	if len(numbers) == 0 {
		return fields
	}
	return append(fields, gen.Field(name, jen.Index().Add(file.Universe("uint32"), gen.Numbers(numbers))))
}
