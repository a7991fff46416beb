package rules

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/golden/harness"
	"github.com/rulegen/rulegen/golden/rules/facts"
	"github.com/rulegen/rulegen/lower"
)

var (
	seed         = flag.Uint64("seed", 1, "seed of the random rules")
	declarations = flag.Int("declarations", 24, "random rules and rule sets for each choice of passes")
)

const factsPerRule = 60

// declaration is a rule or rule set. Its eval gives the result and the lines of the rules that fired.
type declaration struct {
	name, source string
	eval         func(*state) (result any, fired []int)
}

// file writes declarations, knowing the line that it is on.
type file struct {
	generator
	strings.Builder
	lines int
}

func (f *file) line(format string, args ...any) int {
	fmt.Fprintf(f, format+"\n", args...)
	f.lines++
	return f.lines
}

// result gives a Go type for numbers of kind k, and the conversion to it.
func (f *file) result(k kind) (string, func(number) any) {
	if k != integer {
		return "float64", func(n number) any { return n.stored() }
	}
	if f.IntN(3) > 0 {
		return "int64", func(n number) any { return n.int64() }
	}
	return "int32", func(n number) any {
		if n.int64() < math.MinInt32 || n.int64() > math.MaxInt32 {
			panic(overflow)
		}
		return n.int64()
	}
}

// forResult keeps a constant branch of `?` from a narrow result, for which the checker would refuse it.
func forResult(goType string, n numeric) numeric {
	if goType == "int32" {
		return as(integer, n)
	}
	return n
}

func (f *file) rule(name string) func(*state) (any, []int) {
	var goType string
	var body expr[any]
	switch choice := f.IntN(6); {
	case choice < 2:
		c := f.condition(3)
		goType, body = "bool", exprOf(func(s *state) any { return c.eval(s) }, "%s", c)
	case choice == 2:
		text := f.text(3)
		goType, body = "string", exprOf(func(s *state) any { return text.eval(s) }, "%s", text)
	default:
		n := f.number(pick(&f.generator, integer, integer, fraction, float), 4)
		resultType, convert := f.result(n.kind)
		n = forResult(resultType, n)
		goType, body = resultType, exprOf(func(s *state) any { return convert(n.eval(s)) }, "%s", n)
	}
	line := f.line("rule %s(f *facts.Facts) %s = %s", name, goType, body)
	return func(s *state) (any, []int) {
		s.line = line
		return body.eval(s), nil
	}
}

func (f *file) let() numeric {
	value, name := f.number(kind(f.IntN(3)), 2), fmt.Sprint("v", len(f.lets))
	line := f.line("let %s = %s", name, value)
	return numericOf(value.kind, func(s *state) number {
		if _, computed := s.lets[line]; !computed {
			user, element := s.line, s.element
			s.line = line
			s.lets[line] = value.eval(s)
			s.line, s.element = user, element
		}
		return s.lets[line]
	}, "%s", name)
}

func (f *file) ruleSet(name, mode string, size int) func(*state) (any, []int) {
	k := pick(&f.generator, integer, integer, fraction, float)
	goType, convert := f.result(k)
	head := f.line("ruleset %s(f *facts.Facts) %s %s {", name, mode, goType)
	for range f.IntN(4) {
		f.lets = append(f.lets, f.let())
	}
	type clause struct {
		line int
		when expr[bool]
		then numeric
	}
	clauses := make([]clause, size)
	for i := range clauses {
		when, then := f.condition(2-size/50), forResult(goType, f.number(k, 1-size/50))
		if rest := when; size > 50 { // so that the later rules are reached too
			when = exprOf(func(s *state) bool { return int(s.I8) == i%32 && rest.eval(s) }, "f.I8 == %d and %s", i%32, rest)
		}
		clauses[i] = clause{f.line(`"r%d": when %s then %s`, i, when, then), when, then}
	}
	if mode == "first" {
		f.line("otherwise -1")
	}
	f.line("}")
	f.lets = nil

	return func(s *state) (any, []int) {
		var fired []int
		list, total := []any{}, whole(0)
		for i, c := range clauses {
			if s.line, s.label = c.line, fmt.Sprint("r", i); !c.when.eval(s) {
				continue
			}
			switch fired = append(fired, c.line); mode {
			case "first":
				return convert(c.then.eval(s)), fired
			case "all":
				list = append(list, convert(c.then.eval(s)))
			default:
				total = add(k, total, c.then.eval(s))
			}
		}
		switch s.line, s.label = head, ""; mode {
		case "first":
			return -1, nil
		case "all":
			return list, fired
		}
		return convert(total), fired
	}
}

// randomPackage gives a .rules file, the Go that lists its declarations, and those.
func randomPackage(name string, variant int) (rules, goSource string, decls []declaration) {
	f := &file{generator: generator{Rand: rand.New(rand.NewPCG(*seed, uint64(variant)))}}
	f.line("import %q", harness.ModulePath+"/facts")
	goSource = fmt.Sprintf("package %s\n\nimport %q\n\nfunc Run() {\n", name, harness.ModulePath+"/report")
	for i := range *declarations {
		decl, start := declaration{name: fmt.Sprint("R", i)}, f.Len()
		if modes := []string{"first", "all", "sum"}; i == 0 && variant < 4 {
			decl.eval = f.ruleSet(decl.name, modes[variant%3], 96) // large enough to be split
		} else if i%4 == 0 {
			decl.eval = f.ruleSet(decl.name, modes[i%3], f.IntN(5))
		} else {
			decl.eval = f.rule(decl.name)
		}
		if i%4 == 0 {
			goSource += fmt.Sprintf("\treport.Set(%d, %s, Explain%[2]s)\n", factsPerRule, decl.name)
		} else {
			goSource += fmt.Sprintf("\treport.Rule(%d, %s)\n", factsPerRule, decl.name)
		}
		decl.source = f.String()[start:]
		decls = append(decls, decl)
	}
	return f.String(), goSource + "}\n", decls
}

// want gives the line that testdata/report should print.
func (d declaration) want(factSeed int) string {
	s := &state{Facts: facts.New(factSeed), lets: map[int]number{}}
	var outcome string
	if failed := attempt(func() {
		result, fired := d.eval(s)
		outcome = fmt.Sprintf("%v fired %v", result, fired)
	}); failed != "" {
		outcome = fmt.Sprintf("%s at %d in %q", failed, s.line, s.label)
	}
	return fmt.Sprintf("%q calls %v", outcome, s.Calls)
}

// TestRandomRulesAgreeWithTheModel compares results, errors with their lines and labels, the rules
// that fired and the order of Go calls: with every pass on, with each off, and with all off.
func TestRandomRulesAgreeWithTheModel(t *testing.T) {
	t.Parallel()
	variants := [][]string{nil, append([]string{indexing}, passes...), lower.Choices}
	for _, pass := range passes {
		variants = append(variants, []string{pass, indexing})
	}
	factsSource, err := os.ReadFile("facts/facts.go")
	if err != nil {
		t.Fatal(err)
	}
	m := harness.New(t, map[string]string{"facts/facts.go": string(factsSource)})
	m.Copy("report", "testdata/report")

	var imports, calls string
	decls := make([][]declaration, len(variants))
	for i, off := range variants {
		name := fmt.Sprint("variant", i)
		var rules, goSource string
		rules, goSource, decls[i] = randomPackage(name, i)
		m.Write(name+"/random.rules", rules)
		m.Write(name+"/run.go", goSource)
		m.Generate(name, off...)
		imports += fmt.Sprintf("import %q\n", harness.ModulePath+"/"+name)
		calls += name + ".Run()\n"
	}
	m.Write("main.go", "package main\n"+imports+"func main() {\n"+calls+"}\n")
	m.Vet()

	got := strings.Split(strings.TrimSpace(m.Go("run", ".")), "\n")
	if len(got) != len(variants)**declarations*factsPerRule {
		t.Fatalf("got %d lines", len(got))
	}
	for i, off := range variants {
		for _, decl := range decls[i] {
			for factSeed, line := range got[:factsPerRule] {
				if want := decl.want(factSeed); unsignedZero.Replace(line) != unsignedZero.Replace(want) {
					t.Errorf("with %v off:\n%son %+v\n got %s\nwant %s", off, decl.source, *facts.New(factSeed), line, want)
					break
				}
			}
			got = got[factsPerRule:]
		}
	}
}

// unsignedZero hides the sign of a float's zero, which the language does not specify.
var unsignedZero = strings.NewReplacer("-0 ", "0 ", "-0]", "0]")
