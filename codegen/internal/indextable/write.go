package indextable

import (
	"fmt"

	"github.com/dave/jennifer/jen"

	"github.com/rulegen/rulegen/codegen/internal/gen"
	"github.com/rulegen/rulegen/hir/index"
	"github.com/rulegen/rulegen/runtime/ruleindex"
)

// A Writer writes tables as Go values that hold only constants, and so cost nothing at start-up.
type Writer struct{ *gen.File }

// Name refers to a name of package ruleindex.
func (w Writer) Name(name string) *jen.Statement { return w.RuntimeSub("ruleindex", name) }

// Index writes the tables of plan.
func (w Writer) Index(plan *index.Index) *jen.Statement {
	x := Pack(plan)
	var fields []jen.Code
	add := func(name string, value jen.Code) { fields = append(fields, gen.Field(name, value)) }
	if len(x.Groups) > 0 {
		var views, groups []jen.Code
		for _, v := range x.Views {
			views = append(views, jen.Id(fmt.Sprintf("{Key: %d, Shift: %d, Mask: %d, Row: %d}", v.Key, v.Shift, v.Mask, v.Row)))
		}
		for _, g := range x.Groups {
			groups = append(groups, jen.Values(jen.Id("Key:").Lit(int(g.Key)), jen.Id("BucketOf:").Add(w.small(g.BucketOf))))
		}
		add("Views", jen.Index().Add(w.Name("View"), gen.Lines(views...)))
		add("Groups", jen.Index().Add(w.Name("Group"), gen.Lines(groups...)))
		add("Rows", jen.Lit(x.Rows))
		add("Buckets", w.small(x.Buckets))
		add("Filter", w.Wide(x.Filter))
		add("Entries", w.small(x.Entries))
	}
	add("Conjunctions", w.Wide(x.Conjunctions))
	if len(x.Sets) > 0 {
		add("Sets", w.small(x.Sets))
	}
	if len(x.Waiting) > 0 {
		add("WakeStart", w.small(x.WakeStart))
		add("Wakes", w.small(x.Wakes))
		add("Waiting", w.small(x.Waiting))
	}
	return w.Name("Index").Add(gen.Lines(fields...))
}

// Words writes the hash table for distinct words.
func (w Writer) Words(words []string) *jen.Statement {
	table := PackWords(words)
	return w.Name("Words").Add(gen.Lines(gen.Field("Strings", w.strings(table.Strings)), gen.Field("Slots", w.small(table.Slots))))
}

// Integers writes the hash table for a list of integers.
func (w Writer) Integers(list []int64) *jen.Statement {
	table := PackIntegers(list)
	slots := jen.Index().Add(w.Universe("int64"), gen.Numbers(table.Slots))
	return w.Name("Integers").Add(gen.Lines(gen.Field("Slots", slots), gen.Field("Empty", jen.Lit(int(table.Empty)))))
}

// Bounds writes the search table for ascending strings.
func (w Writer) Bounds(bounds []string) *jen.Statement {
	table := PackBounds(bounds)
	return w.Name("Bounds").Add(gen.Lines(
		gen.Field("Strings", w.strings(table.Strings)), gen.Field("Shared", gen.Bytes(table.Shared)), gen.Field("Heads", w.Wide(table.Heads))))
}

func (w Writer) strings(list ruleindex.Strings) *jen.Statement {
	return w.Name("Strings").Add(gen.Lines(gen.Field("Text", gen.Bytes(list.Text)), gen.Field("Starts", w.small(list.Starts))))
}

// Wide writes a []uint64.
func (w Writer) Wide(list []uint64) *jen.Statement {
	return jen.Index().Add(w.Universe("uint64"), gen.Numbers(list))
}

func (w Writer) small(list []uint32) *jen.Statement {
	return jen.Index().Add(w.Universe("uint32"), gen.Numbers(list))
}
