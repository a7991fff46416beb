package lower

import (
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/rulegen/rulegen/hir"
	"github.com/rulegen/rulegen/hir/index"
	"github.com/rulegen/rulegen/hir/tuning"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/cond"
	"github.com/rulegen/rulegen/ir/valueset"
	"github.com/rulegen/rulegen/lower/internal/indexer"
)

// The names by which a test switches the index, or its scan for literals, off. A test can also
// force an index on a small rule set.
const (
	RuleIndex   = indexer.Index
	LiteralScan = indexer.LiteralScan
)

const indexPath = hir.Runtime + "/ruleindex"

var (
	cursorType = &hir.Name{Path: indexPath, Name: "Cursor"}
	marksType  = types.NewSlice(ir.Uint64)
)

// indexed holds the state for lowering a rule set that has an index.
type indexed struct {
	*ruleSet
	*hir.RuleIndex
	// the generated struct that holds the values which the index reads
	facts  *hir.Struct
	fields map[*cond.Fact]string // the name of each fact's field in that struct
	order  []*cond.Fact          // the facts, in the order of their fields
}

// planIndex plans the index by which the rule set skips rules that cannot hold. It stores the plan,
// or the reason for having none, in s.code.Index.
func (s *ruleSet) planIndex() {
	set := s.source
	if s.variant != nil && s.variant.Silent != nil && (len(set.Clauses) > tuning.RulesTracedInFull || s.switches.Force[RuleIndex]) {
		s.silent, set = s.variant.Silent, s.variant.Silent.Set
	}
	plan, reason := indexer.Plan(set, s.effects, s.switches)
	s.code.Index = &hir.RuleIndex{Plan: plan, Reason: reason}
	if plan != nil {
		s.gates = plan.Gates
	}
}

// planned returns the expression that stood for e when the index was planned. That is e itself,
// except in an instrumented set, where it is nil if e only reports a step.
func (s *ruleSet) planned(e ir.Expr) ir.Expr {
	if s.silent != nil {
		return s.silent.Exprs[e]
	}
	return e
}

// computed returns the let that the set's code computes, given a let that the plan of the index names.
func (s *ruleSet) computed(let *ir.Let) *ir.Let {
	if s.silent != nil {
		return s.silent.Lets[let]
	}
	return let
}

// gatesField names the generated array that says which gates of the index are open. It is a field
// of the struct that holds the rule set's lets. Package cond explains gates.
const gatesField = "reached"

func (s *ruleSet) gatesType() types.Type { return types.NewArray(ir.Bool, int64(len(s.gates))) }

// gate returns the generated bool that says whether gate is open. A gate keeps the index from
// reading a fact that may be unsafe to read, until a rule has reached that fact itself.
func (f *function) gate(gate *cond.Fact) hir.Expr {
	return &hir.Index{X: hir.Field(f.frame.lets, gatesField), Index: hir.Int(slices.Index(f.frame.set.gates, gate))}
}

func (f *function) hasGates() bool { return f.frame != nil && len(f.frame.set.gates) > 0 }

// openGates emits, just before a rule evaluates e, the assignments that set e's gates to true. A
// gate is a flag that lets the index read a fact that was not known to be safe to read until a rule
// reached it.
func (f *function) openGates(e ir.Expr) {
	if !f.hasGates() {
		return
	}
	for _, gate := range f.frame.set.code.Index.Plan.Conditions.Opens[f.frame.set.planned(e)] {
		if slices.Contains(f.frame.set.gates, gate) {
			f.emit(hir.Set(f.gate(gate), hir.Bool(true)))
		}
	}
}

// closeGates emits, if call runs the user's Go code, an assignment that clears all gates: the flags
// that let the index read facts which are not always safe to read. That code may have changed what
// made a read safe.
func (f *function) closeGates(call ir.Expr) {
	if !f.hasGates() {
		return
	}
	if call = f.frame.set.planned(call); call != nil && f.callsGo(call) {
		f.emit(hir.Set(hir.Field(f.frame.lets, gatesField), &hir.Zero{Type: f.frame.set.gatesType()}))
	}
}

// tryIndexed writes into f the code that tries the rules that the index selects.
func (s *ruleSet) tryIndexed(f *function) {
	x := &indexed{ruleSet: s, RuleIndex: s.code.Index, fields: map[*cond.Fact]string{}}
	x.Table = s.symbol("Index")
	x.facts = &hir.Struct{Name: s.symbol("Facts"), Doc: []string{"$name holds what the index of " + s.source.Name + " looks at."}}
	s.code.Structs = append(s.code.Structs, x.facts)
	x.loop(f, x.seeker(), x.reader())
}

// loop emits the loop that tries each rule that the index selects. seek and read are the functions
// that seeker and reader generated.
func (x *indexed) loop(f *function, seek, read *hir.Symbol) {
	var marks hir.Expr = hir.Nil
	if words := x.Plan.MarkWords(); words > 0 {
		f.emit(&hir.Comment{Text: "A bit for each literal, and for each rule that one may select."})
		marks = f.define("marks", marksType, &hir.Composite{Type: marksType, Elems: []hir.Elem{{Key: hir.Int(words - 1), Value: hir.Int(0)}}})
	}
	readFacts := func(name string) *hir.Var {
		facts := f.define(name, x.facts.Name, nil)
		facts.Role = hir.Mutable
		f.emit(&hir.Do{Call: &hir.Call{Func: read, Args: append(x.arguments(f), hir.Address(facts)), Effects: true}})
		return facts
	}
	for _, gate := range x.Plan.Open {
		f.emit(hir.Set(f.gate(gate), hir.Bool(true)))
	}
	cursor, facts := f.define("cursor", cursorType, nil), readFacts("facts")
	cursor.Role = hir.Mutable
	seekFacts := func() {
		f.emit(&hir.Do{Call: &hir.Call{Func: seek, Args: []hir.Expr{hir.Address(cursor), hir.Address(facts), marks}, Effects: true}})
	}
	seekFacts()

	refresh := func() {
		now := readFacts("now")
		var changed hir.Expr = hir.Op(now, token.NEQ, facts)
		if slices.ContainsFunc(x.order, func(k *cond.Fact) bool { return k.Kind == valueset.Tags }) {
			changed = hir.Bool(true) // the same slice may now hold other tags
		}
		f.emitIf(changed, func() {
			f.emit(hir.Set(facts, now))
			if marks != hir.Nil {
				f.emit(&hir.Do{Call: &hir.Call{Func: &hir.Name{Path: indexPath, Name: "Clear"}, Args: []hir.Expr{marks}, Effects: true}})
			}
			seekFacts()
		})
	}

	rule := &hir.Var{Name: "rule", Type: ir.Int, Role: hir.Mutable}
	next := &hir.Call{Func: hir.Field(cursor, "Next"), Args: []hir.Expr{marks}, Effects: true}
	withCode := x.splitRules()
	run := func() {
		x.delegate(f, x.dispatcher(withCode), rule)
		if slices.ContainsFunc(x.Plan.Rules, func(r index.Rule) bool { return r.Changes }) {
			f.emitIf(hir.Field(cursor, "Stale"), refresh)
		}
	}
	var row hir.Expr = &hir.Index{X: x.Results, Index: rule}
	look := func() { x.fireRow(f, rule, hir.Field(row, "Value")) }
	body := f.nested(func() {
		switch len(withCode) {
		case 0:
			look()
		case len(x.Plan.Rules):
			run()
		default:
			f.emit(&hir.If{Cond: hir.Field(row, "Code"), Then: f.nested(run), Else: f.nested(look)})
		}
	})
	start, found := &hir.Define{Vars: []*hir.Var{rule}, Value: next}, hir.Op(rule, token.NEQ, noRule)
	if hir.Leaves(body) {
		f.emit(start)
		f.emit(&hir.If{Cond: found, Then: body})
	} else {
		f.emit(&hir.Loop{Init: start, Cond: found, Post: hir.Set(rule, next), Body: body})
	}
}

// splitRules builds the table of results, with a row for each rule whose condition the index
// decides and whose result is constant. It returns the other rules, which need code.
func (x *indexed) splitRules() (withCode []residual) {
	rows := make([]hir.Row, len(x.source.Clauses))
	for i, clause := range x.source.Clauses {
		if !x.Plan.Rules[i].Decided {
			withCode = append(withCode, residual{i, clause.When})
		} else if value, ok := x.row(clause); ok {
			rows[i] = hir.Row{Source: heading(clause), Value: value}
		} else {
			withCode = append(withCode, residual{number: i})
		}
	}
	if len(withCode) < len(rows) {
		x.Results, x.ResultType, x.Rows = x.symbol("Results"), x.rowType(), rows
	}
	return withCode
}

// seeker generates the function that looks up the values of the facts in the index's tables, scans
// texts and lists for the literals that rules need, and sets a cursor to the rules worth trying. It
// returns the function's name.
func (x *indexed) seeker() *hir.Symbol {
	f := x.newFunction(x.code, &hir.Func{
		Name: x.symbol("Seek"),
		Doc:  []string{"$name makes cursor select the rules that these facts make worth trying."},
	})
	cursor, facts := f.addParam("cursor", types.NewPointer(cursorType)), f.addParam("facts", types.NewPointer(x.facts.Name))
	marks := f.addParam("marks", marksType)
	do := func(function hir.Expr, args ...hir.Expr) {
		f.emit(&hir.Do{Call: &hir.Call{Func: function, Args: args, Effects: true}})
	}

	for i, key := range x.Plan.Keys {
		name := x.field(key.Source)
		fact := hir.Field(facts, name)
		var table *hir.Symbol
		var class hir.Expr
		switch key.Method {
		case index.Flag:
			class = hir.CallTo(indexPath, "Bool", fact)
		case index.Offset:
			class = hir.CallTo(indexPath, "Offset", fact, ordinalConst(key.Source.Kind, key.Base), hir.Int(key.Classes-1))
		case index.Rank:
			table = x.symbol(ir.Capitalized(name) + "Classes")
			class = hir.CallTo(indexPath, "Rank", fact, table)
		default:
			table = x.symbol(ir.Capitalized(name) + "Classes")
			class = hir.CallMethod(table, "Class", fact)
		}
		x.Keys = append(x.Keys, table)
		f.emit(hir.Set(&hir.Index{X: hir.Field(cursor, "Classes"), Index: hir.Int(i)}, class))
	}
	for _, scan := range x.Plan.Scans {
		name := x.field(scan.Source)
		table := x.symbol(ir.Capitalized(name) + "Literals")
		x.Scans = append(x.Scans, table)
		var own hir.Expr = marks
		if scan.First > 0 {
			own = hir.CallTo(indexPath, "From", marks, hir.Int(scan.First/64))
		}
		switch {
		case scan.Set != nil:
			do(&hir.Name{Path: hir.Runtime + "/matching", Name: "Mark"}, hir.Address(table), hir.Field(facts, name), own)
		case scan.Phrases != nil:
			do(&hir.Name{Path: indexPath, Name: "MarkPhrases"}, hir.Address(table), hir.Field(facts, name), own)
		default:
			markTags(f, scan.Source, table, hir.Field(facts, name), own)
		}
	}
	do(hir.Field(cursor, "Seek"), hir.Address(x.Table), marks)
	return f.fn.Name
}

// markTags emits code that looks up each item of list in table, which holds the values that rules
// search for, and sets the bit in marks for each one found. The items are the keys of a map, or the
// elements of a slice, or their field key.Field if that is set. key is the fact whose value is
// list.
func markTags(f *function, key *cond.Fact, table *hir.Symbol, list, marks hir.Expr) {
	mark := func(function string, tags hir.Expr) {
		f.emit(&hir.Do{Call: &hir.Call{Func: &hir.Name{Path: indexPath, Name: function}, Args: []hir.Expr{hir.Address(table), tags, marks}, Effects: true}})
	}
	slice, ok := key.Source().Type().Underlying().(*types.Slice)
	if !ok {
		mark("MarkKeys", list)
		return
	}
	loop := &hir.Range{Over: list, Key: &hir.Var{Name: "i", Type: ir.Int}}
	var tag hir.Expr = &hir.Index{X: list, Index: loop.Key}
	t := slice.Elem()
	if key.Field != nil {
		tag, t = hir.Field(tag, key.Field.Name()), key.Field.Type()
	}
	loop.Body = f.nested(func() {
		switch ir.KindOf(t) {
		case ir.KindString:
			mark("MarkText", converted(tag, t, ir.String))
		case ir.KindSigned:
			mark("MarkInt", converted(tag, t, ir.Int64))
		default:
			mark("MarkUint", converted(tag, t, ir.Uint64))
		}
	})
	f.emit(loop)
}

// ordinalConst returns an expression for ordinal, the order-preserving uint64 form of a value of
// the given kind. For a signed integer it is a call such as Int(-5), so that a reader sees the
// integer rather than its encoding.
func ordinalConst(kind valueset.Kind, ordinal uint64) hir.Expr {
	if kind == valueset.Int {
		return hir.CallTo(indexPath, "Int", hir.Int(int64(ordinal-1<<63)))
	}
	return &hir.Const{Value: constant.MakeUint64(ordinal)}
}

// field returns the name of the field that holds the value of the fact key in x.facts, the
// generated struct of the values that the index reads. It adds the field on first use.
func (x *indexed) field(key *cond.Fact) string {
	if name, ok := x.fields[key]; ok {
		return name
	}
	var t types.Type = ir.Uint64
	switch key.Kind {
	case valueset.Bool:
		t = ir.Bool
	case valueset.Text:
		t = ir.String
	case valueset.Tags:
		t = key.Source().Type().Underlying()
	}
	wish := ir.Shortened(factName(key), ir.MaxName-2) // with room for a number
	name := wish
	for n := 2; token.IsKeyword(name) || slices.ContainsFunc(x.facts.Fields, func(v *hir.Var) bool { return v.Name == name }); n++ {
		name = wish + strconv.Itoa(n)
	}
	x.facts.Fields = append(x.facts.Fields, &hir.Var{Name: name, Type: t})
	x.fields[key], x.order = name, append(x.order, key)
	return name
}

// factName makes an identifier of the last words of a key's source: o.Customer.Age gives customerAge.
func factName(key *cond.Fact) string {
	e := key.Source()
	words := strings.FieldsFunc(e.Base().Quote(), func(c rune) bool { return !unicode.IsLetter(c) })
	if _, isField := e.(*ir.Field); isField && len(words) > 1 {
		words = words[1:]
	}
	const maxWords = 3
	name := ""
	for _, word := range words[max(0, len(words)-maxWords):] {
		name += ir.Capitalized(word)
	}
	switch {
	case key.Role == cond.Succeeds:
		name += "Succeeds"
	case key.Role == cond.GateOpen:
		name += "Reached"
	case key.Role == cond.Computed:
		name += "Computed"
	case name == "":
		name = "fact"
	}
	return ir.Uncapitalized(name)
}

// reader generates the function that evaluates the indexed facts before any rule is tried. It
// returns the function's name.
func (x *indexed) reader() *hir.Symbol {
	f := x.helperWithLets(&hir.Func{
		Name: x.symbol("Read"),
		Doc: []string{
			"$name reads the facts for the index. One that cannot be read stays zero:",
			"the first rule that needs it is then selected, and reports the error or lets it be read.",
		},
	})
	facts := f.addParam("facts", types.NewPointer(x.facts.Name))
	for _, key := range x.order {
		target := hir.Field(facts, x.fields[key])
		if key.Role == cond.GateOpen {
			f.emit(hir.Set(target, f.gate(key)))
			continue
		}
		var ready []hir.Expr
		lets := map[*ir.Let]*ir.Var{}
		for _, let := range key.Lets() {
			place := x.letPlace(x.computed(let))
			ready = append(ready, hir.Field(f.frame.lets, place.known))
			lets[let] = &ir.Var{Name: let.Name, Type: let.Value.Type()}
			f.vars[lets[let]] = hir.Field(f.frame.lets, place.value)
		}
		if key.Role == cond.Computed {
			f.emit(hir.Set(target, ready[0]))
			continue
		}
		e := ir.Rewrite(key.Expr(), func(e ir.Expr) ir.Expr {
			if ref, ok := e.(*ir.LetRef); ok {
				return &ir.Ref{Node: ref.Node, Var: lets[ref.Let]}
			}
			return e
		})
		for _, gate := range x.Plan.Conditions.Gates(key) {
			ready = append(ready, f.gate(gate))
		}
		f.emitIf(hir.And(ready...), func() {
			f.catching(func(hir.Expr) {}, func() { f.emit(hir.Set(target, factValue(key, f.value(e), e.Type()))) })
		})
	}
	f.fn.Body = joinIfs(f.fn.Body)
	return f.fn.Name
}

// joinIfs merges consecutive if statements that have the same condition. Their bodies must not
// change the value of that condition.
func joinIfs(body []hir.Stmt) (joined []hir.Stmt) {
	var last *hir.If
	for _, s := range body {
		next, ok := s.(*hir.If)
		switch {
		case !ok || next.Guard || len(next.Else) > 0:
			joined, last = append(joined, s), nil
		case last != nil && same(last.Cond, next.Cond):
			last.Then = joinIfs(append(last.Then, next.Then...))
		default:
			joined, last = append(joined, s), next
		}
	}
	return joined
}

// factValue converts value, which has type t, to the form in which the struct of facts stores key:
// an ordinal, a bool, a string or a list of tags.
func factValue(key *cond.Fact, value hir.Expr, t types.Type) hir.Expr {
	if key.Role == cond.Succeeds {
		return hir.Bool(true)
	}
	switch key.Kind {
	case valueset.Bool:
		return converted(value, t, ir.Bool)
	case valueset.Text:
		return converted(value, t, ir.String)
	case valueset.Uint:
		return converted(value, t, ir.Uint64)
	case valueset.Int:
		return hir.CallTo(indexPath, "Int", converted(value, t, ir.Int64))
	case valueset.Float:
		return hir.CallTo(indexPath, "Float", converted(value, t, ir.Float64))
	case valueset.Decimal:
		return hir.CallMethod(value, "Ordinal")
	case valueset.Date:
		return hir.CallTo(hir.CalendarPackage, "Ordinal", value)
	case valueset.Time:
		return hir.CallTo(indexPath, "Time", value)
	}
	return value
}
