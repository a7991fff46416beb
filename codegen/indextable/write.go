package indextable

import (
	"fmt"

	"github.com/dave/jennifer/jen"

	"github.com/rulegen/rulegen/codegen/gen"
	"github.com/rulegen/rulegen/hir/index"
	"github.com/rulegen/rulegen/runtime/ruleindex"
)

// A Writer writes tables as Go values that hold only constants, and so cost nothing at start-up.
type Writer struct {
	Runtime  func(name string) *jen.Statement // refers to a name of package ruleindex
	Universe func(name string) *jen.Statement // refers to a predeclared name
}

// fields are those of a struct literal, in order.
type fields []jen.Code

func (f *fields) add(name string, value jen.Code) { *f = append(*f, gen.Field(name, value)) }

// Index writes the tables of plan.
func (w Writer) Index(plan *index.Index) *jen.Statement {
	x := Pack(plan)
	var f fields
	if len(x.Groups) > 0 {
		var views, groups []jen.Code
		for _, v := range x.Views {
			views = append(views, jen.Id(fmt.Sprintf("{Key: %d, Shift: %d, Mask: %d, Row: %d}", v.Key, v.Shift, v.Mask, v.Row)))
		}
		for _, g := range x.Groups {
			groups = append(groups, jen.Values(jen.Id("Key:").Lit(int(g.Key)), jen.Id("CellOf:").Add(w.small(g.CellOf))))
		}
		f.add("Views", jen.Index().Add(w.Runtime("View"), gen.Lines(views...)))
		f.add("Groups", jen.Index().Add(w.Runtime("Group"), gen.Lines(groups...)))
		f.add("Rows", jen.Lit(x.Rows))
		f.add("Cells", w.small(x.Cells))
		f.add("Filter", w.Wide(x.Filter))
		f.add("Entries", w.small(x.Entries))
	}
	f.add("Clauses", w.Wide(x.Clauses))
	if len(x.Sets) > 0 {
		f.add("Sets", w.small(x.Sets))
	}
	if len(x.Waiting) > 0 {
		f.add("WakeStart", w.small(x.WakeStart))
		f.add("Wakes", w.small(x.Wakes))
		f.add("Waiting", w.small(x.Waiting))
	}
	return w.Runtime("Index").Add(gen.Lines(f...))
}

// Words writes the hash table for distinct words.
func (w Writer) Words(words []string) *jen.Statement {
	table := PackWords(words)
	var f fields
	f.add("Strings", w.strings(table.Strings))
	f.add("Slots", w.small(table.Slots))
	return w.Runtime("Words").Add(gen.Lines(f...))
}

// Bounds writes the search table for ascending strings.
func (w Writer) Bounds(bounds []string) *jen.Statement {
	table := PackBounds(bounds)
	var f fields
	f.add("Strings", w.strings(table.Strings))
	f.add("Shared", gen.Bytes(table.Shared))
	f.add("Heads", w.Wide(table.Heads))
	return w.Runtime("Bounds").Add(gen.Lines(f...))
}

func (w Writer) strings(list ruleindex.Strings) *jen.Statement {
	var f fields
	f.add("Text", gen.Bytes(list.Text))
	f.add("Starts", w.small(list.Starts))
	return w.Runtime("Strings").Add(gen.Lines(f...))
}

// Wide writes a []uint64.
func (w Writer) Wide(list []uint64) *jen.Statement {
	return jen.Index().Add(w.Universe("uint64"), gen.Numbers(list))
}

func (w Writer) small(list []uint32) *jen.Statement {
	return jen.Index().Add(w.Universe("uint32"), gen.Numbers(list))
}
