package matcher

import (
	"fmt"
	"math/bits"
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/rulegen/rulegen/codegen/internal/gen"
	"github.com/rulegen/rulegen/hir/match"
	"github.com/rulegen/rulegen/runtime/matching"
)

// knownLiteral returns a composite literal of the runtime's type Known for set, which holds the
// known patterns of a module's stand-in for package regexp.
func knownLiteral(file *gen.File, set *match.Set) *jen.Statement {
	packed := PackSet(set)
	patterns := make([]jen.Code, len(set.Members))
	for i, member := range set.Members {
		patterns[i] = knownPattern(file, member, packed.Patterns[i])
	}
	fields := []jen.Code{gen.Field("Patterns", jen.Index().Add(file.Matching("KnownPattern"), gen.Lines(patterns...)))}
	fields = withList(file, fields, "Slots", knownSlots(packed.Patterns))
	if len(packed.CharSets) > 0 {
		fields = append(fields, gen.Field("CharSets", jen.Index().String().Add(gen.Lines(gen.Each(packed.CharSets, quoted)...))))
	}
	if len(set.On(match.Scanned)) > 0 {
		factors := gen.Field("Factors", factorsLiteral(file, set, &packed.Factors))
		fields = append(fields, gen.Field("Scan", jen.Op("&").Add(file.Matching("SharedScan"), gen.Lines(factors))))
	}
	return file.Matching("Known").Add(gen.Lines(fields...))
}

// knownSlots returns the hash table Known.Slots for patterns. More than half of it stays empty, so
// that the lookup of an unknown pattern soon ends.
func knownSlots(patterns []matching.Pattern) []uint32 {
	slots := make([]uint32, 2<<bits.Len(uint(len(patterns))))
	mask := uint(len(slots) - 1)
	for i, pattern := range patterns {
		slot := matching.SourceHash(pattern.Source)
		for slots[slot&mask] != 0 {
			slot++
		}
		slots[slot&mask] = uint32(i + 1)
	}
	return slots
}

// knownPattern returns the element of Known.Patterns for member. packed is the same pattern in the
// runtime's form. Most of the element is built as plain text, because with thousands of patterns a
// jennifer token for each field would be slow.
func knownPattern(file *gen.File, member match.Member, packed matching.Pattern) *jen.Statement {
	text := "{Source: " + quotedPattern(packed.Source) + ",\n"
	if member.Unicode != "" {
		text += "Unicode: " + strconv.Quote(member.Unicode) + ", "
	}
	if member.Route == match.Scanned {
		text += "Scanned: true, "
	}
	if member.Code != nil {
		return jen.Id(text + "Code: &" + member.Code.Name + ".Compiled}")
	}
	if packed.Groups != "" {
		text += "Groups: " + strconv.Quote(packed.Groups) + ", "
	}
	if packed.Anchored {
		text += "Anchored: true, "
	}
	text += "Program: " + strconv.Quote(packed.Program)

	var prefilter []jen.Code
	steps := func(field string, list []*match.Step) {
		if len(list) > 0 {
			prefilter = append(prefilter, gen.Field(field, jen.Index().Add(file.Matching("Step")).Values(gen.Each(list, stepLiteral)...)))
		}
	}
	if skip := member.Starts.Skip; skip != nil {
		prefilter = append(prefilter, gen.Field("Filter", jen.Op("&").Add((&tables{file: file}).filterLiteral(skip.Filter))))
		if skip.Distance != 0 {
			prefilter = append(prefilter, gen.Field("Distance", jen.Lit(skip.Distance)))
		}
		steps("Back", skip.Back)
	}
	steps("FromEnd", member.Starts.FromEnd)
	if member.Prefix != "" {
		prefilter = append(prefilter, gen.Field("Prefix", gen.Bytes(member.Prefix)))
	}
	if prefilter == nil {
		return jen.Id(text + "}")
	}
	return jen.Id(text + ",\n").Add(gen.Field("Prefilter", file.Matching("Prefilter").Values(prefilter...))).Op("}")
}

func stepLiteral(step *match.Step) *jen.Statement {
	b := step.Bytes
	return jen.Id(fmt.Sprintf("{Bytes: [4]uint64{%#x, %#x, %#x, %#x}, Max: %d}", b[0], b[1], b[2], b[3], step.Max))
}
