package rules

import (
	"encoding/json"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/cmd/rulegen/pipeline"
	"github.com/rulegen/rulegen/frontend/coverage"
	"github.com/rulegen/rulegen/golden/harness"
	"github.com/rulegen/rulegen/golden/rules/facts"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/lower"
)

var (
	seed         = flag.Uint64("seed", 1, "seed of the random rules")
	declarations = flag.Int("declarations", 12, "random rules and rule sets for each choice of passes")
)

const factsPerRule = 60

const refused failure = "refused"

// declaration is a rule or rule set. Its eval gives the result and the lines of the rules that fired.
type declaration struct {
	source string
	isSet  bool
	eval   func(*state) (result any, fired []int)
	inputs []facts.Input
}

// A file builds the text of a random .rules file, and counts its lines.
type file struct {
	generator
	strings.Builder
	lines int
	calm  bool   // most results are constants, which cannot fail
	mark  string // what stands before the keyword of each random declaration: "traced " or nothing
}

func (f *file) line(format string, args ...any) int {
	fmt.Fprintf(f, format+"\n", args...)
	f.lines++
	return f.lines
}

// result picks a result type for a rule that gives a number of kind k. It returns the type's name,
// and a function that converts the model's number to the expected result.
func (f *file) result(k kind) (string, func(number) any) {
	if k == fraction && f.IntN(2) == 0 {
		return "decimal", func(n number) any { return digitsOf(n) }
	}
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

// forResult wraps n in int(…) if goType is "int32", and otherwise returns n. Without that, the
// checker would refuse a `?` expression with a constant branch that is too large for the type.
func forResult(goType string, n numeric) numeric {
	if goType == "int32" {
		return as(integer, n)
	}
	return n
}

// plainResult returns a constant result for the rule with the given index: rule+1 if k is integer,
// and otherwise rule+0.25.
func (f *file) plainResult(k kind, rule int) numeric {
	if k == integer {
		return written(integer, fmt.Sprint(rule+1))
	}
	return written(fraction, fmt.Sprint(rule, ".25"))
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
	line := f.line("%srule %s(f *facts.Facts) %s = %s", f.mark, name, goType, body)
	return func(s *state) (any, []int) {
		s.line = line
		return body.eval(s), nil
	}
}

// let writes a `let` statement for value, and returns an expression that reads the new variable.
// Later random expressions may read it too.
func (f *file) let(value numeric) numeric {
	if strings.HasSuffix(value.text, "Opt") { // the let would hold the pointer
		value = as(integer, value)
	} else if value.text == looseNumber {
		value.text = "decimal(" + looseNumber + ")"
	}
	name := fmt.Sprint("v", f.lines)
	line := f.line("let %s = %s", name, value)
	use := numericOf(value.kind, func(s *state) number {
		if _, computed := s.lets[line]; !computed {
			user, element := s.line, s.element
			s.line = line
			s.lets[line] = value.eval(s)
			s.line, s.element = user, element
		}
		return s.lets[line]
	}, "%s", name)
	f.lets = append(f.lets, use)
	return use
}

var modes = []string{"first", "all", "sum", "unique", "any"}

// conditions returns size random conditions, one for each rule of a rule set.
func (f *file) conditions(size int) (whens []expr[bool]) {
	for i := range size {
		when := f.condition(2 - size/50)
		if rest := when; size > 50 { // so that the later rules are reached too
			when = exprOf(func(s *state) bool { return int(s.I8) == i%32 && rest.eval(s) }, "f.I8 == %d and %s", i%32, rest)
		}
		whens = append(whens, when)
	}
	return whens
}

// ruleSet writes a rule set with a rule for each condition that conditions returns; that function
// may write lets of its own. The returned function evaluates the set in the model, and gives its
// result and the lines of the rules that fired.
func (f *file) ruleSet(name, mode string, conditions func() []expr[bool]) func(*state) (any, []int) {
	k := pick(&f.generator, integer, integer, fraction, float)
	goType, convert := f.result(k)
	head := f.line("%sruleset %s(f *facts.Facts) %s %s {", f.mark, name, mode, goType)
	for range f.IntN(4) {
		f.let(f.number(kind(f.IntN(3)), 2))
	}
	type clause struct {
		line int
		when expr[bool]
		then numeric
	}
	var clauses []clause
	whens := conditions()
	for i, when := range whens {
		then := forResult(goType, f.number(k, 1-len(whens)/50))
		if f.calm && f.IntN(8) > 0 {
			then = f.plainResult(k, i)
		}
		if mode == "any" && f.IntN(4) > 0 { // so that most rules agree
			then = f.plainResult(k, 0)
		}
		clauses = append(clauses, clause{f.line(`"r%d": when %s then %s`, i, when, then), when, then})
	}
	otherwise := 0
	if mode == "first" {
		f.line("otherwise -1")
	} else if mode == "unique" || mode == "any" {
		otherwise = f.line(`otherwise fail("refused")`)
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
			case "unique":
				if len(fired) > 1 {
					panic(failure("not unique"))
				}
				fallthrough
			case "all":
				list = append(list, convert(c.then.eval(s)))
			case "any":
				if list = append(list, convert(c.then.eval(s))); len(list) > 1 && list[len(list)-1] != list[0] {
					panic(failure("not unique"))
				}
			default:
				total = add(k, total, c.then.eval(s))
			}
		}
		switch s.line, s.label = head, ""; mode {
		case "first":
			return -1, nil
		case "unique", "any":
			if len(fired) == 0 {
				s.line = otherwise
				panic(refused)
			}
			return list[0], fired
		case "all":
			return list, fired
		}
		return convert(total), fired
	}
}

func newState(in facts.Input) *state { return &state{Facts: in.Facts(), lets: map[int]number{}} }

// want gives the line that testdata/report should print, and the lines of the rules that fired.
func (d declaration) want(in facts.Input) (report string, fired []int) {
	s := newState(in)
	var result any
	failed := attempt(func() { result, fired = d.eval(s) })
	outcome := fmt.Sprintf("%v fired %v", result, fired)
	if failed != "" {
		outcome = fmt.Sprintf("%s at %d in %q", failed, s.line, s.label)
	}
	return fmt.Sprintf("%q calls %v", outcome, s.Calls), fired
}

// A variant is a package of random declarations, generated with some passes off and some techniques forced.
type variant struct {
	off, force   []string
	count        int
	instrumented bool // run the instrumented variants of the rules in place of the plain functions
	traced       bool // declare the rules as traced, and run their Trace functions in place of the plain ones
	declare      func(f *file, name string, i int) declaration
}

// write writes v.count random declarations to the package name in m, and generates it. It returns
// the declarations, and the lines of the rules that rulegen warns can never fire.
func (v variant) write(t *testing.T, m *harness.Module, name string, r *rand.Rand) (decls []declaration, dead []int) {
	f := &file{generator: generator{Rand: r}}
	f.line("import %q", harness.ModulePath+"/facts")
	f.line(ownTypes)
	f.declareData()
	if v.traced {
		f.mark = "traced "
	}
	goSource := fmt.Sprintf("package %s\n\nimport %q\n\nfunc Run() {\n", name, harness.ModulePath+"/report")
	for i := range v.count {
		name, start := fmt.Sprint("R", i), f.Len()
		decl := v.declare(f, name, i)
		for seed := range factsPerRule {
			decl.inputs = append(decl.inputs, facts.Input{Seed: seed})
		}
		inputs, _ := json.Marshal(decl.inputs)
		function := name
		if v.instrumented {
			function = "report.Instrumented(Traced_" + name + ")"
		} else if v.traced {
			function = "report.Traced(Trace" + name + ")"
		}
		if decl.isSet {
			goSource += fmt.Sprintf("\treport.Set(%q, %s, Explain%s)\n", inputs, function, name)
		} else {
			goSource += fmt.Sprintf("\treport.Rule(%q, %s)\n", inputs, function)
		}
		decl.source = f.String()[start:]
		decls = append(decls, decl)
	}
	m.Write(name+"/random.rules", f.String())
	m.Write(name+"/run.go", goSource+"}\n")
	var options pipeline.Options
	if v.instrumented {
		options = instrumentAll(true)
	}
	options.Switches = ir.Switches{Off: harness.Names(append(slices.Clip(v.off), coverage.Overlaps)...), Force: harness.Names(v.force...)}
	problems := m.TryGenerate(name, options)
	if problems.HasErrors() {
		t.Fatal(m.Messages(problems))
	}
	for _, warning := range problems {
		if strings.Contains(warning.Message, "can never fire") {
			dead = append(dead, warning.Range.Line())
		}
	}
	return decls, dead
}

// agreeWithTheModel compares results, errors with their lines and labels, the rules that fired and
// the order of Go calls. No rule that was reported dead may fire. Variant i is in the folder "variant" + i.
func agreeWithTheModel(t *testing.T, variants []variant) *harness.Module {
	m := harness.New(t, nil)
	m.Copy("facts", "facts")
	m.Copy("report", "testdata/report")

	var imports, calls string
	decls, dead := make([][]declaration, len(variants)), make([][]int, len(variants))
	for i, v := range variants {
		name := fmt.Sprint("variant", i)
		decls[i], dead[i] = v.write(t, m, name, rand.New(rand.NewPCG(*seed, uint64(i))))
		imports += fmt.Sprintf("import %q\n", harness.ModulePath+"/"+name)
		calls += name + ".Run()\n"
	}
	m.Write("main.go", "package main\n"+imports+"func main() {\n"+calls+"}\n")

	got := strings.Split(strings.TrimSpace(m.Go("run", ".")), "\n")
	evaluations, firing := len(got), 0
	for i, v := range variants {
		for _, decl := range decls[i] {
			for j, in := range decl.inputs {
				want, fired := decl.want(in)
				firing += min(len(fired), 1)
				if unsignedZero.Replace(got[j]) != unsignedZero.Replace(want) {
					t.Errorf("with %v off and %v forced:\n%son %+v\n got %s\nwant %s", v.off, v.force, decl.source, *in.Facts(), got[j], want)
					break
				}
				if slices.ContainsFunc(fired, func(line int) bool { return slices.Contains(dead[i], line) }) {
					t.Errorf("%son %+v\nfires lines %v, but %v are reported dead", decl.source, *in.Facts(), fired, dead[i])
					break
				}
			}
			got = got[len(decl.inputs):]
		}
	}
	t.Logf("a rule of a set fired in %d of %d evaluations", firing, evaluations)
	return m
}

// TestRandomRulesAgreeWithTheModel tries deep expressions: with every pass on, with each off, and with all off.
func TestRandomRulesAgreeWithTheModel(t *testing.T) {
	t.Parallel()
	variants := []variant{{}, {off: append([]string{indexing}, passes...)}, {force: lower.Forcible}, {instrumented: true}}
	for _, pass := range passes {
		variants = append(variants, variant{off: []string{pass, indexing}})
	}
	variants = append(variants, variant{traced: true})
	for v := range variants {
		variants[v].count = *declarations
		variants[v].declare = func(f *file, name string, i int) declaration {
			if i%4 != 0 {
				return declaration{eval: f.rule(name)}
			}
			size := f.IntN(5)
			if i == 0 && v < 4 {
				size = 96 // large enough to be split
			}
			return declaration{isSet: true, eval: f.ruleSet(name, modes[(i/4+v)%len(modes)], func() []expr[bool] { return f.conditions(size) })}
		}
	}
	agreeWithTheModel(t, variants).Vet()
}

// unsignedZero hides the sign of a float's zero, which the language does not specify.
var unsignedZero = strings.NewReplacer("-0 ", "0 ", "-0]", "0]")
