package coverage_test

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rulegen/rulegen/frontend/diag"
)

var (
	seed   = flag.Uint64("seed", 1, "of the random tables")
	tables = flag.Int("tables", 800, "how many random tables to try")
)

// words are the values of a text column. The test's reference model holds every input as a float64:
// a text as its index in words, and nil as NaN.
var words = []string{"a", "b", "c", "d"}

// inputs lists the values to try for each fact: at least one from each interval that the random
// cells can tell apart.
var inputs = map[string][]float64{
	"o.n":    {-2, -1, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10},
	"o.u":    {0, 1, 2, 3, 4, 5, 255},
	"o.d":    {-1, 0, .25, .5, .75, 1, 1.25, 1.5, 1.75, 2, 2.5, 3, 3.5, 4, 5},
	"o.f":    {math.Inf(-1), 0, .25, .5, .75, 1, 1.25, 1.5, 1.75, 2, 2.5, 3, 3.5, 4, 5, math.NaN()},
	"o.p":    {math.NaN(), -1, 0, 1, 2, 3, 4, 5},
	"o.day":  {-1, 0, 1, 2, 3, 4, 5},
	"o.tier": {0, 1, 2},
	"o.s":    {0, 1, 2, 3},
	"o.b":    {0, 1},

	"len(o.xs)": {0, 1, 2, 3, 4, 5},
}

const declarations = `type Tier in ["a", "b", "c"]
type Order { n int  u uint8  d decimal  f float64  p *int  day date  tier Tier  s string  b bool  xs []int }
ruleset R(o Order) %s int {
    let half = o.n / 2
    let next = o.n + 1
    table "t.csv"
}`

type column struct {
	header, input string
	of            func(float64) float64 // nil for the input itself
	limits        []float64
}

var (
	whole   = []float64{0, 1, 2, 3, 4}
	halves  = []float64{0, .5, 1, 1.5, 2, 3, 4}
	columns = []column{
		{"o.n", "o.n", nil, whole}, {"o.u", "o.u", nil, whole}, {"o.d", "o.d", nil, halves}, {"o.f", "o.f", nil, halves},
		{"o.p", "o.p", nil, whole}, {"o.day", "o.day", nil, whole}, {"len(o.xs)", "len(o.xs)", nil, whole},
		{"o.tier", "o.tier", nil, whole[:3]}, {"o.s", "o.s", nil, whole[:3]}, {"o.b", "o.b", nil, whole[:2]},
		{"half", "o.n", func(n float64) float64 { return n / 2 }, halves},
		{"next", "o.n", func(n float64) float64 { return n + 1 }, whole},
	}
	dayZero = time.Date(2026, 2, 26, 0, 0, 0, 0, time.UTC)
)

func (c column) spell(v float64) string {
	switch c.input {
	case "o.tier", "o.s":
		return words[int(v)]
	case "o.b":
		return []string{"no", "yes"}[int(v)]
	case "o.day":
		return dayZero.AddDate(0, 0, int(v)).Format(time.DateOnly)
	}
	return fmt.Sprint(v)
}

func parse(t *testing.T, fact diag.Fact) []float64 {
	if text, err := strconv.Unquote(fact.Value); err == nil {
		return []float64{float64(slices.Index(words, text) & 3)}
	} else if day, err := time.Parse(time.DateOnly, fact.Value); err == nil {
		return []float64{float64(day.Unix()-dayZero.Unix()) / 86400}
	} else if known := map[string][]float64{"nil": {math.NaN()}, "not nil": inputs["o.p"][1:], "false": {0}, "true": {1}}[fact.Value]; known != nil {
		return known
	}
	v, err := strconv.ParseFloat(fact.Value, 64)
	bounded := slices.Contains([]string{"o.u", "len(o.xs)"}, fact.Name)
	if err != nil || bounded && (v < 0 || v > 255) || fact.Name != "o.d" && fact.Name != "o.f" && v != math.Floor(v) {
		t.Fatalf("%s cannot be %s", fact.Name, fact.Value)
	}
	return []float64{v}
}

type cell struct {
	text  string
	holds func(float64) bool
}

var anything = cell{"-", func(float64) bool { return true }}

// split returns random cells such that each value of the column, except NaN, satisfies exactly one.
func (c column) split(r *rand.Rand) (cells []cell) {
	i := r.IntN(len(c.limits) - 1)
	lo, hi := c.limits[i], c.limits[i+1+r.IntN(len(c.limits)-1-i)]
	a, b := c.spell(lo), c.spell(hi)
	add := func(text string, holds func(v float64) bool) {
		if c.input == "o.p" {
			cells = append(cells, cell{"!= nil and " + text, func(v float64) bool { return !math.IsNaN(v) && holds(v) }})
		} else {
			cells = append(cells, cell{text, holds})
		}
	}
	switch shape := r.IntN(5); {
	case c.input == "o.b":
		add(a, func(v float64) bool { return v == lo })
		add(b, func(v float64) bool { return v == hi })
	case c.input == "o.d" && shape == 0:
		add("0, 0.5, 1, 2, 3", func(v float64) bool { return slices.Contains([]float64{0, .5, 1, 2, 3}, v) })
		add("not(0, 0.5, 1, 2, 3)", func(v float64) bool { return !slices.Contains([]float64{0, .5, 1, 2, 3}, v) })
	case len(c.limits) == 3 && shape < 2:
		for _, limit := range c.limits {
			add(c.spell(limit), func(v float64) bool { return v == limit })
		}
	case len(c.limits) == 3 || shape == 0 && c.input != "o.p":
		add(a+", "+b, func(v float64) bool { return v == lo || v == hi })
		add("not("+a+", "+b+")", func(v float64) bool { return v != lo && v != hi })
	case shape <= 1:
		add("< "+a, func(v float64) bool { return v < lo })
		add("["+a+".."+b+"]", func(v float64) bool { return v >= lo && v <= hi })
		add("> "+b, func(v float64) bool { return v > hi })
	case shape == 2:
		add("<= "+a, func(v float64) bool { return v <= lo })
		add("("+a+".."+b+")", func(v float64) bool { return v > lo && v < hi })
		add(">= "+b, func(v float64) bool { return v >= hi })
	case shape == 3: // which leaves no gap between whole numbers that are neighbours
		add("<= "+a, func(v float64) bool { return v <= lo })
		add(">= "+b, func(v float64) bool { return v >= hi })
	default:
		add("< "+b, func(v float64) bool { return v < hi })
		add(">= "+b, func(v float64) bool { return v >= hi })
	}
	if c.input == "o.p" {
		cells = append(cells, cell{"nil", math.IsNaN})
	}
	return cells
}

type table struct {
	columns []column
	rows    [][]cell
}

// randomTable builds a table that has no gap or overlap, and then replaces up to two cells at
// random, which may introduce some.
func randomTable(r *rand.Rand) (t table) {
	for _, i := range r.Perm(len(columns))[:1+r.IntN(3)] {
		t.columns = append(t.columns, columns[i])
	}
	var divide func(row []cell, left []int)
	divide = func(row []cell, left []int) {
		if len(left) == 0 || len(left) < len(row) && r.IntN(4) == 0 {
			t.rows = append(t.rows, slices.Clone(row))
			return
		}
		r.Shuffle(len(left), func(i, j int) { left[i], left[j] = left[j], left[i] })
		for _, c := range t.columns[left[0]].split(r) {
			row[left[0]] = c
			divide(slices.Clone(row), slices.Clone(left[1:]))
		}
	}
	divide(slices.Repeat([]cell{anything}, len(t.columns)), r.Perm(len(t.columns)))
	r.Shuffle(len(t.rows), func(i, j int) { t.rows[i], t.rows[j] = t.rows[j], t.rows[i] })
	for range r.IntN(3) {
		i := r.IntN(len(t.columns))
		t.rows[r.IntN(len(t.rows))][i] = t.columns[i].split(r)[r.IntN(2)]
	}
	return t
}

func (t table) String() string {
	var text strings.Builder
	for _, c := range t.columns {
		text.WriteString(c.header + ",")
	}
	text.WriteString("then\n")
	for _, row := range t.rows {
		for _, c := range row {
			text.WriteString(`"` + c.text + `",`)
		}
		text.WriteString("1\n")
	}
	return text.String()
}

// each calls visit for every combination of the values in [inputs], with the numbers of the rows
// that hold for it. A fact that is in given takes only the values listed there.
func (t table) each(given map[string][]float64, visit func(rows []int)) {
	values := map[string]float64{}
	var choose func(columns []column)
	choose = func(columns []column) {
		if len(columns) > 0 {
			name := columns[0].input
			choices := given[name]
			if slices.ContainsFunc(columns[1:], func(c column) bool { return c.input == name }) {
				choices = []float64{0} // a later column chooses
			} else if choices == nil {
				choices = inputs[name]
			}
			for _, v := range choices {
				values[name] = v
				choose(columns[1:])
			}
			return
		}
		var seen []float64
		for _, c := range t.columns {
			seen = append(seen, values[c.input])
			if c.of != nil {
				seen[len(seen)-1] = c.of(values[c.input])
			}
		}
		var rows []int
		for i, row := range t.rows {
			holds := true
			for j, c := range row {
				holds = holds && c.holds(seen[j])
			}
			if holds {
				rows = append(rows, i+2)
			}
		}
		visit(rows)
	}
	choose(t.columns)
}

func TestAgainstBruteForce(t *testing.T) {
	r := rand.New(rand.NewPCG(*seed, 0))
	counts := map[string]int{}
	for range *tables {
		table, mode := randomTable(r), []string{"first", "unique"}[r.IntN(2)]
		problems := errorsOf(t, fmt.Sprintf(declarations, mode), table.String())
		fail := func(why string) { t.Fatalf("%s, in %s:\n%s\n%s", why, mode, table, problems) }

		var gap, unshown bool
		overlapping := map[int]bool{} // rows, with one above them
		for _, d := range problems {
			if d.Case == nil {
				unshown = true
				continue
			}
			given := map[string][]float64{}
			for _, fact := range d.Case.Facts {
				given[fact.Name] = parse(t, fact)
			}
			gap = gap || d.Case.Fault == diag.Gap
			table.each(given, func(rows []int) {
				if d.Case.Fault == diag.Gap && rows != nil {
					fail("the gap is none")
				} else if d.Case.Fault == diag.Overlap {
					first, second := d.Case.Rules[0].Source.Cell.Row, d.Case.Rules[1].Source.Cell.Row
					overlapping[second] = true
					if first >= second || !slices.Contains(rows, first) || !slices.Contains(rows, second) {
						fail("the overlap is none")
					}
				}
			})
		}
		computed := slices.ContainsFunc(table.columns, func(c column) bool { return c.of != nil })
		table.each(nil, func(rows []int) {
			if rows == nil && !gap && !unshown {
				fail("a gap is called complete")
			}
			if mode == "unique" && len(rows) > 1 && slices.ContainsFunc(rows[1:], func(row int) bool { return !overlapping[row] }) {
				fail("an overlap is missed")
			}
		})
		switch {
		case unshown && !computed:
			fail("nothing is shown of plain columns")
		case unshown:
			counts["unshown"]++
		case gap:
			counts["gap"]++
		default:
			counts["complete"]++
		}
		counts["overlap"] += min(1, len(overlapping))
	}
	t.Log(counts)
	if least := *tables / 10; min(counts["gap"], counts["complete"], counts["overlap"]) < least || counts["unshown"] > least {
		t.Errorf("too few tables of some kind were judged: %v", counts)
	}
}
