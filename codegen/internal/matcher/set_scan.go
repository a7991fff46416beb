package matcher

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/rulegen/rulegen/codegen/internal/gen"
	"github.com/rulegen/rulegen/hir/match"
	"github.com/rulegen/rulegen/ir/pattern"
	"github.com/rulegen/rulegen/runtime/matching"
)

// This compiles only while the plan and the runtime agree on the limits of the scan.
var _ [matching.FactorSize][matching.FirstFilterBucket][matching.Buckets]struct{} = [match.FactorSize][match.FirstFilterBucket][match.Buckets]struct{}{}

// factorsLiteral returns a composite literal of the runtime's type Factors for w, the packed tables
// of set's scan.
func factorsLiteral(file *gen.File, set *match.Set, w *matching.Factors) *jen.Statement {
	var fields []jen.Code
	if t := w.Grams; t.Stride > 0 {
		fields = append(fields, gen.Field("Grams", file.Matching("GramTable").Add(gen.Lines(
			gen.Field("Stride", jen.Lit(t.Stride)), gen.Field("Mask", hex(t.Mask)),
			gen.Field("Multiplier", hex(t.Multiplier)), gen.Field("Open", hex(uint64(t.Open))),
			gen.Field("Entries", jen.Index().Add(file.Universe("uint32"), sparseNumbers(t.Entries)))))))
	}
	if set.Filter != nil {
		fields = append(fields, gen.Field("Filter", jen.Op("&").Add((&tables{file: file}).filterLiteral(set.Filter))),
			gen.Field("FilterBuckets", hex(uint64(w.FilterBuckets))))
	}
	if len(set.Substitutes) > 0 {
		filters := gen.Each(set.Substitutes, func(s match.Substitute) *jen.Statement {
			return jen.Op("&").Add((&tables{file: file}).filterLiteral(s.Filter))
		})
		buckets := gen.Each(set.Substitutes, func(s match.Substitute) *jen.Statement { return hex(uint64(s.Buckets)) })
		fields = append(fields, gen.Field("Substitute", file.Matching("Substitute").Add(gen.Lines(
			gen.Field("ShortestText", jen.Lit(set.SubstitutesFrom)),
			gen.Field("Buckets", jen.Index().Add(file.Universe("uint16")).Values(buckets...)),
			gen.Field("Filters", jen.Index().Add(file.Matching("VectorFilter"), gen.Lines(filters...)))))))
	}
	if w.FoldsToASCII {
		fields = append(fields, gen.Field("FoldsToASCII", file.Universe("true")))
	}
	fields = append(withList(file, fields, "Slots", w.Slots),
		gen.Field("Masks", jen.Index(jen.Lit(len(w.Masks))).Add(file.Universe("uint64"), gen.Numbers(w.Masks[:]))),
		gen.Field("BitFilter", jen.Index().Add(file.Universe("uint64"), gen.Numbers(w.BitFilter))),
		gen.Field("List", jen.Index().Add(file.Universe("uint64"), gen.Numbers(w.List))),
		gen.Field("Shapes", jen.Index().Add(file.Matching("FactorShape"), gen.Lines(gen.Each(w.Shapes, (&tables{file: file}).factorShape)...))))
	return file.Matching("Factors").Add(gen.Lines(fields...))
}

// factorShape returns a composite literal, without its type, for shape.
func (t *tables) factorShape(shape matching.FactorShape) *jen.Statement {
	fields := []jen.Code{gen.Field("Mask", jen.Index(jen.Lit(len(shape.Mask))).Add(t.file.Universe("uint64"), gen.Numbers(shape.Mask[:])))}
	if shape.BeginsWord {
		fields = append(fields, gen.Field("BeginsWord", t.file.Universe("true")))
	}
	if shape.Run != nil {
		fields = append(fields, gen.Field("RunFrom", jen.Lit(shape.RunFrom)), gen.Field("RunTo", jen.Lit(shape.RunTo)),
			gen.Field("Run", jen.Op("&").Add(t.file.Matching("ByteSet"), t.nibbles(match.Nibbles(*shape.Run)))))
	}
	return jen.Values(fields...)
}

// sparseNumbers writes list in braces, as the body of a slice literal. It leaves out each run of
// zeros, and gives the index of the element after the run.
func sparseNumbers(list []uint32) *jen.Statement {
	const lineLength, shortestRun = 100, 3
	var lines []string
	line, zeros := "", 0
	for i, n := range list {
		switch {
		case n == 0 && i < len(list)-1:
			zeros++
			continue
		case zeros >= shortestRun:
			line += fmt.Sprintf("%d: %d, ", i, n)
		default:
			line += fmt.Sprintf("%s%d, ", strings.Repeat("0, ", zeros), n)
		}
		if zeros = 0; len(line) >= lineLength || i == len(list)-1 {
			lines, line = append(lines, strings.TrimSpace(line)), ""
		}
	}
	return jen.Id("{\n" + strings.Join(lines, "\n") + "\n}")
}

// ownedFactor is a literal factor with the number of its pattern, and its slot in the hash table.
type ownedFactor struct {
	match.Factor
	pattern int
	slot    uint
}

// packFactors builds the tables of a regex set's scan for factors, the literals that its patterns
// need, except for the vector filter. layout is that of the table of n-grams. It reorders factors.
func packFactors(factors []ownedFactor, layout match.GramLayout) (packed matching.Factors) {
	var used uint16 // a bit for each bucket that has a factor
	for _, w := range factors {
		const caseless = 0xDFDFDFDFDFDFDFDF
		mask := caseless & (uint64(1)<<(8*w.FixedLength()) - 1)
		if used>>w.Bucket&1 != 0 {
			mask &= packed.Masks[w.Bucket]
		}
		packed.Masks[w.Bucket], used = mask, used|1<<w.Bucket
		packed.FoldsToASCII = packed.FoldsToASCII || w.FoldsToASCII
	}
	packed.FilterBuckets = used >> matching.FirstFilterBucket << matching.FirstFilterBucket
	slots := uint(1) << bits.Len(uint(len(factors)))
	packed.BitFilter = make([]uint64, max(slots/2, 1))
	for i, w := range factors {
		_, value := w.Masked()
		hash := matching.SlotHash(value[0]&packed.Masks[w.Bucket], uint(w.Bucket))
		packed.BitFilter[hash/64%uint(len(packed.BitFilter))] |= 1 << (hash % 64)
		factors[i].slot = hash / 64 % slots
	}
	slices.SortStableFunc(factors, func(a, b ownedFactor) int { return cmp.Compare(a.slot, b.slot) })
	packed.Slots = make([]uint32, slots+1)
	shapes, runs := map[matching.FactorShape]int{}, map[pattern.ByteSet]*matching.ByteSet{}
	for _, w := range factors {
		mask, value := w.Masked()
		shape := matching.FactorShape{Mask: mask, BeginsWord: w.BeginsWord}
		if shape.RunFrom, shape.RunTo = w.Run(); shape.RunTo > 0 {
			set := w.Bytes[shape.RunFrom]
			if runs[set] == nil {
				nibbles, _ := match.NibblesOf(set)
				runs[set] = (*matching.ByteSet)(&nibbles)
			}
			shape.Run = runs[set]
		}
		if _, known := shapes[shape]; !known {
			shapes[shape], packed.Shapes = len(packed.Shapes), append(packed.Shapes, shape)
		}
		packed.List = append(packed.List, value[0], value[1], uint64(shapes[shape]), uint64(w.pattern)<<32|uint64(w.Role)<<30|uint64(w.Instruction))
		packed.Slots[w.slot+1]++
	}
	for slot := range slots {
		packed.Slots[slot+1] += packed.Slots[slot]
	}
	if layout.Stride > 0 {
		packed.Grams = packGrams(factors, layout)
	}
	return packed
}
