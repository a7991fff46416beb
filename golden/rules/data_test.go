package rules

import (
	"fmt"
	"strings"
)

// This file draws constants with a type, and record copies.

// A pair is the model's value of the record type Entry: an integer and a decimal, indexed by their kind.
type pair [2]number

var pairFields = [2]string{integer: "whole", fraction: "part"}

// declareData writes a list and a map of four random records, and the types that [generator.dataForm] uses.
func (f *file) declareData() {
	var records []string
	for range 4 {
		integral, fractional := f.IntN(2000)-1000, fmt.Sprintf("%d.%d", f.IntN(200)-100, f.IntN(1000))
		f.pairs = append(f.pairs, pair{whole(integral), decimal(fractional)})
		records = append(records, fmt.Sprintf("{whole: %d, part: %s}", integral, fractional))
	}
	f.line("type Entry { whole int64  part decimal }")
	f.line("type Wider { tags []string  part decimal  whole int64 }")
	f.line("const Entries []Entry = [%s]", strings.Join(records, ", "))
	f.line("const ByKey map[int64]Entry = {0: %s, 1: %s, 2: %s, 3: %s}", records[0], records[1], records[2], records[3])
	f.line("rule widened(w Wider) Wider = w")
}

// dataForm returns an integer or a decimal that is read from a const, or from a changed copy of one of its records.
func (g *generator) dataForm(k kind, depth int) numeric {
	const source = "Entries[f.I8 & 3]"
	pairs, field := g.pairs, pairFields[k]
	switch g.IntN(4) {
	case 0:
		return numericOf(k, func(s *state) number { return pairs[s.I8&3][k] }, "%s.%s", source, field)
	case 1:
		return numericOf(k, func(s *state) number {
			if key := int(s.I8 & 7); key < len(pairs) {
				return pairs[key][k]
			}
			return whole(7)
		}, "(ByKey[f.I8 & 7].%s ?? 7)", field)
	}
	changed := pick(g, integer, fraction)
	value := as(changed, g.number(changed, depth))
	return numericOf(k, func(s *state) number {
		copied := pairs[s.I8&3]
		if copied[changed] = value.eval(s); changed == integer {
			copied[changed] = copied[changed].narrowed()
		}
		return copied[k]
	}, pick(g, "", "widened")+"({...%s, %s: %s}).%s", source, pairFields[changed], value, field)
}
