package index

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/golden/harness"
	"github.com/rulegen/rulegen/ir/cond"
)

// A plainRule is a rule's condition as data, so that testdata/large can evaluate it without
// generated code. It holds if the tests of all its non-zero fields do.
type plainRule struct {
	Shops        []string
	Prefix, Word string
	Above, Below int // bounds on Amount
	Region       int
}

func (r plainRule) String() string {
	var tests []string
	add := func(used bool, format string, args ...any) {
		if used {
			tests = append(tests, fmt.Sprintf(format, args...))
		}
	}
	add(r.Shops != nil, `e.Shop in ["%s"]`, strings.Join(r.Shops, `", "`))
	add(r.Prefix != "", "e.Path startsWith %q", r.Prefix)
	add(r.Word != "", "e.Text contains %q", r.Word)
	add(r.Above != 0, "e.Amount > %d", r.Above)
	add(r.Below != 0, "e.Amount < %d", r.Below)
	add(r.Region != 0, "e.Region == %d", r.Region)
	return strings.Join(tests, " and ")
}

// shapes make rule i of n, in the ways that would make a naive table grow with n squared.
var shapes = []func(r *rand.Rand, i, n int) plainRule{
	func(r *rand.Rand, i, n int) plainRule {
		return plainRule{Shops: []string{fmt.Sprint("shop", i), fmt.Sprint("shop", r.IntN(n))}, Above: 1 + r.IntN(100*n)}
	},
	func(r *rand.Rand, i, n int) plainRule { return plainRule{Above: 100 * (n - i)} },
	func(r *rand.Rand, i, n int) plainRule {
		return plainRule{Below: 100 + r.IntN(100*n), Region: 1 + r.IntN(40)}
	},
	func(r *rand.Rand, i, n int) plainRule {
		low := 1 + r.IntN(100*n)
		return plainRule{Above: low, Below: low + 2 + r.IntN(1<<r.IntN(18))}
	},
	func(r *rand.Rand, i, n int) plainRule {
		return plainRule{Prefix: fmt.Sprint([]string{"/", "/catalog/item/"}[i%2], r.IntN(n)), Region: r.IntN(3)}
	},
	func(r *rand.Rand, i, n int) plainRule {
		return plainRule{Word: fmt.Sprint("w", r.IntN(n)), Region: r.IntN(3)}
	},
}

// plainSet returns the source of a rule set with the given name and mode, and its n conditions as
// data. shapes[shape] makes each condition or, if shape is len(shapes), a random one of shapes
// does.
func plainSet(r *rand.Rand, name, mode string, shape, n int) (source string, rules []plainRule) {
	var text strings.Builder
	fmt.Fprintf(&text, "ruleset %s(e *Event) %s int {\n", name, mode)
	for i := range n {
		pick := shape
		if shape == len(shapes) {
			pick = r.IntN(len(shapes))
		}
		rules = append(rules, shapes[pick](r, i, n))
		fmt.Fprintf(&text, "when %s then %d\n", rules[i], i)
	}
	switch mode {
	case "first":
		text.WriteString("otherwise -1\n")
	case "sum":
		// Going on after a change of the facts has to skip blocks.
		lines := strings.SplitAfter(text.String(), "\n")
		return strings.Join(lines[:1+n/2], "") + "when e.Move() then 0\n" + strings.Join(lines[1+n/2:], "") + "}\n", rules
	}
	return text.String() + "}\n", rules
}

// writeLargeSets generates sets that fill many cells and blocks, and saves their rules as data.
func writeLargeSets(m *harness.Module, r *rand.Rand) {
	var source string
	data := map[string][]plainRule{}
	for _, set := range []struct {
		name, mode string
		shape      int
	}{{"Ladder", "first", 1}, {"First", "first", len(shapes)}, {"All", "all", len(shapes)}, {"Sum", "sum", len(shapes)}} {
		text, rules := plainSet(r, set.name, set.mode, set.shape, 2000)
		source, data[set.name] = source+text, rules
	}
	encoded, _ := json.Marshal(data)
	m.Write("large/rules.json", string(encoded))
	m.Write("large/large.rules", source)
	m.Generate("large")
}

func TestTablesGrowLinearly(t *testing.T) {
	const rules = 5000
	m := harness.New(t, nil)
	m.Copy("large", "testdata/large")
	r := rand.New(rand.NewPCG(*seed, 0))
	var source string
	for shape := range len(shapes) + 1 {
		text, _ := plainSet(r, fmt.Sprint("Shape", shape), "all", shape, rules)
		source += text
	}
	m.Write("large/large.rules", source)
	m.Generate("large")
	sizes := indexSizes(t, m.Read("large/large_rules.go"))
	if len(sizes) != len(shapes)+1 {
		t.Fatalf("%d of %d sets have an index", len(sizes), len(shapes)+1)
	}
	for shape, size := range sizes {
		// A bit for each rule and value would be 625 bytes a rule.
		if perRule := size / rules; perRule == 0 || perRule > 160 {
			t.Errorf("shape %d takes %d bytes a rule", shape, perRule)
		}
	}
}

// indexSizes returns the bytes that the lists of numbers take in each ruleindex.Index of a generated file.
func indexSizes(t *testing.T, source string) (sizes []int) {
	file, err := parser.ParseFile(token.NewFileSet(), "", source, parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	elementSize := map[string]int{"[]uint32": 4, "[]uint64": 8}
	for node := range ast.Preorder(file) {
		if table, ok := node.(*ast.CompositeLit); ok && types.ExprString(table.Type) == "ruleindex.Index" {
			size := 0
			for inner := range ast.Preorder(table) {
				if list, ok := inner.(*ast.CompositeLit); ok {
					size += elementSize[types.ExprString(list.Type)] * len(list.Elts)
				}
			}
			sizes = append(sizes, size)
		}
	}
	return sizes
}

func TestLongListsAreNotCopiedForEachRule(t *testing.T) {
	const values, rules = 5000, 500
	var source strings.Builder
	source.WriteString("const Shops = [")
	for i := range values {
		fmt.Fprintf(&source, `"shop%d", `, i)
	}
	source.WriteString("]\nruleset Listed(e *Event) all int {\n")
	for i := range rules {
		fmt.Fprintf(&source, "when e.Shop in Shops and e.Shop != \"shop%d\" and e.Region == %[1]d then 1\n", i)
		fmt.Fprintf(&source, "when e.Shop + \"%d\" in Shops then 2\n", i)
	}
	m := harness.New(t, map[string]string{"large/large.rules": source.String() + "}\n"})
	m.Copy("large", "testdata/large")
	description, size := cond.Timeline(ruleSets(t, m, "large")[0], effects()), 0
	for _, key := range description.Facts {
		size += len(key.Bounds)
	}
	for rule := range 2 * rules {
		for _, test := range description.Holds(rule)[0].Tests {
			size += len(test.Set)
		}
	}
	if size > values*rules/2 {
		t.Errorf("the description holds %d bounds and spans", size)
	}
}
