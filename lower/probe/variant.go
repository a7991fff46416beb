package probe

import (
	"go/types"
	"slices"

	"github.com/rulegen/rulegen/hir"
	"github.com/rulegen/rulegen/ir"
)

// Options say which rules get a [Variant], and what the variants report.
type Options struct {
	// Entries are the rules and rule sets to instrument. Those that they call are instrumented too.
	Entries []ir.Callable
	// Prefix goes before the name of a rule to make the name of its variant.
	Prefix string
	// Private says that only generated code of the same package calls the variants, so that their
	// names are mere suggestions, which the code generator changes if they are taken.
	Private bool
	// Runtime is the import path of the folder that holds the runtime's packages trace and missing.
	// [hir.Runtime] selects the support package that the plain rules use.
	Runtime string

	// Firings reports each rule whose condition holds. Rule sets are numbered in the order of
	// [Reached], and keep their indexes.
	Firings bool
	// Steps reports each rule tried, each let and each call. Rule sets then get no index, unless Indexed is set.
	Steps bool
	// Indexed lets a large rule set keep its index, so that its steps are only the rules that the
	// index selects. It goes with Steps, and not with Missing.
	Indexed bool
	// Missing makes the read of a missing fact fail. Rule sets then get no index.
	Missing bool

	// Imported is consulted if Missing is set. For a function of another package, it returns the rule
	// that the function was generated from, if that rule has a variant with the same options, and otherwise nil.
	Imported func(*types.Func) ir.Callable
	// Main, if not empty, adds a function for each entry, named Main and the entry's name, which calls
	// the entry on arguments that come straight from the input. Its signature does not depend on the
	// other options: func(*trace.Recorder, *missing.Facts, *P1, *P2, …) (Result, error).
	Main string
	// OmitPlain holds the rules whose plain functions nothing calls, and need not be lowered.
	OmitPlain map[ir.Decl]bool
}

// A Variant is an instrumented copy of a rule or rule set. The copy is ordinary ir, whose first parameter
// is a *trace.Recorder. With [Options.Missing], the second is a *missing.Facts.
type Variant struct {
	Source ir.Callable
	Decl   ir.Callable
	// ReplacesSource says that Source is in [Options.OmitPlain].
	ReplacesSource bool
	// Lines are the constants in Decl whose value is the line number of their own position.
	Lines []ir.Expr
	// Sheets are the sheets that steps name, as from [SheetNames]. It is nil without [Options.Steps].
	Sheets map[*ir.Row]string
	// IsMain says that Decl is the function that [Options.Main] adds for Source.
	IsMain bool
	// Silent is set for a rule set that may have an index; see [Options.Indexed].
	Silent *SilentCopy

	options  *Options
	number   int // of the rule set, for [Options.Firings]
	recorder *ir.Var
	facts    *ir.Var
}

// Variants returns the instrumented copies that options ask for, and leaves the originals unchanged.
// It must run before the passes over ir, which inline lets and fold clauses that a trace has to show.
func Variants(options *Options) []*Variant {
	var variants []*Variant
	reached := Reached(options.Entries...)
	sheets := SheetNames(reached)
	add := func(source ir.Callable, number int) *Variant {
		v := newVariant(source, options)
		v.number, v.Decl, v.ReplacesSource = number, clone(source), options.OmitPlain[source]
		v.Decl.Head().Name = options.name(options.Prefix, source)
		variants = append(variants, v)
		return v
	}
	variantOf, called := map[ir.Callable]*Variant{}, map[ir.Callable]bool{}
	for number, source := range reached {
		variantOf[source] = add(source, number)
		for _, callee := range Callees(source) {
			called[callee] = true
		}
	}
	var fromInput []*Variant // the variants that the functions of Options.Main call
	if options.Main != "" {
		for _, entry := range options.Entries {
			v := variantOf[entry]
			// Such a variant takes its scalars by pointer, and other rules pass them by value, so those need a variant of their own.
			if options.Missing && called[entry] && slices.ContainsFunc(entry.Sig().Params, func(p *ir.Var) bool { return isScalar(p.Type) }) {
				v = add(entry, v.number)
				v.Decl.Head().Name = options.name(options.Main+options.Prefix, entry)
			}
			fromInput = append(fromInput, v)
		}
	}
	for _, v := range variants {
		if set := AsSet(v.Decl); set != nil && options.Indexed {
			v.Silent = newSilentCopy(set)
		}
		if options.Missing {
			newChecker(v).checkDecl(slices.Contains(fromInput, v))
		}
		if options.Steps {
			v.Sheets = sheets
			v.reportSteps()
		}
		v.passState(variantOf)
	}
	for _, v := range fromInput {
		variants = append(variants, mainFor(v))
	}
	return variants
}

// name returns the name, with the given prefix, of a function that is generated for source.
func (o *Options) name(prefix string, source ir.Callable) string {
	if o.Private {
		return prefix + ir.Capitalized(source.Head().Name)
	}
	return prefix + source.Head().Name
}

// Options returns the options that v was made with.
func (v *Variant) Options() *Options { return v.options }

func newVariant(source ir.Callable, options *Options) *Variant {
	pointerTo := func(pkg, name string) types.Type {
		return types.NewPointer(&hir.Name{Path: options.Runtime + "/" + pkg, Name: name})
	}
	return &Variant{
		Source: source, options: options,
		recorder: &ir.Var{Name: "recorder", Type: pointerTo("trace", "Recorder")},
		facts:    &ir.Var{Name: "facts", Type: pointerTo("missing", "Facts")},
	}
}

// state returns the parameters that v has in front of those of its source.
func (v *Variant) state() []*ir.Var {
	if v.options.Missing {
		return []*ir.Var{v.recorder, v.facts}
	}
	return []*ir.Var{v.recorder}
}

// withState returns args after the arguments that pass v's recorder and facts on to another variant.
func (v *Variant) withState(pos ir.Pos, args []ir.Expr) (all []ir.Expr) {
	for _, param := range v.state() {
		all = append(all, ref(pos, param))
	}
	return append(all, args...)
}

// passState adds the recorder and facts to v's parameters, and makes v call the variants of other rules.
func (v *Variant) passState(variantOf map[ir.Callable]*Variant) {
	v.Decl.Sig().Params = slices.Concat(v.state(), v.Decl.Sig().Params)
	ir.WalkDecl(v.Decl, func(e ir.Expr) {
		if call, ok := e.(*ir.CallRule); ok {
			call.Callee, call.Args = variantOf[call.Callee].Decl, v.withState(call.Pos, call.Args)
		}
	})
}

// mainFor returns the function that [Options.Main] describes. Its result leaves the rules, so with
// [Options.Missing] no part of the result may be missing.
func mainFor(entry *Variant) *Variant {
	v, pos := newVariant(entry.Source, entry.options), entry.Source.Head().Pos
	main := &ir.Rule{
		Header:    ir.Header{Name: v.options.name(v.options.Main, v.Source), Pos: pos},
		Signature: ir.Signature{Params: []*ir.Var{v.recorder, v.facts}, Result: ResultType(entry.Source)},
	}
	var args []ir.Expr
	for i, param := range entry.Source.Sig().Params {
		pointer := &ir.Var{Name: param.Name, Type: types.NewPointer(param.Type)}
		main.Params, args = append(main.Params, pointer), append(args, ref(pos, pointer))
		if types.Identical(param.Type, entry.Decl.Sig().Params[len(entry.state())+i].Type) {
			args[i] = deref(args[i])
		}
	}
	main.Body = &ir.CallRule{Node: ir.Node{Pos: pos, Typ: main.Result}, Callee: entry.Decl, Args: v.withState(pos, args)}
	if v.options.Missing {
		c := newChecker(v)
		main.Body = bind(pointerTo(c.receive(main.Body, entry.Source)), "result", func(result *ir.Var) ir.Expr {
			return after(v.report(pos, "EndRule"), c.complete(deref(ref(pos, result))))
		})
	}
	v.Decl, v.IsMain = main, true
	return v
}

// Fire returns a call of trace.Fire, which records that the rule whose number is rule has fired. It
// returns nil if v is nil or [Options.Firings] is off. place gives the current function's
// expression for a parameter.
func (v *Variant) Fire(place func(*ir.Var) hir.Expr, rule hir.Expr) hir.Stmt {
	if v == nil || !v.options.Firings {
		return nil
	}
	fire := &hir.Name{Path: v.options.Runtime + "/trace", Name: "Fire"}
	return &hir.Do{Call: &hir.Call{Func: fire, Args: []hir.Expr{place(v.recorder), hir.Int(v.number), rule}, Effects: true}}
}

// Select returns a call of Recorder.Select, which records a rule that held without being evaluated,
// because the index alone decided so. description is a call that gives the rule's label, file, sheet and
// line. Select returns nil if v is nil or [Options.Steps] is off. place is as for [Variant.Fire].
func (v *Variant) Select(place func(*ir.Var) hir.Expr, description hir.Expr) hir.Stmt {
	if v == nil || !v.options.Steps {
		return nil
	}
	return &hir.Do{Call: hir.Effect(place(v.recorder), "Select", description)}
}

// Reached returns entries, and then every rule and rule set of their package that they may call, each once.
func Reached(entries ...ir.Callable) (reached []ir.Callable) {
	seen := map[ir.Callable]bool{}
	add := func(decl ir.Callable) {
		if !seen[decl] {
			seen[decl], reached = true, append(reached, decl)
		}
	}
	for _, entry := range entries {
		add(entry)
	}
	for i := 0; i < len(reached); i++ {
		for _, callee := range Callees(reached[i]) {
			add(callee)
		}
	}
	return reached
}

// Callees returns the rules and rule sets of its own package that decl calls directly or, for a service, lists.
func Callees(decl ir.Decl) (called []ir.Callable) {
	if service, ok := decl.(*ir.Service); ok {
		return service.Rules
	}
	ir.WalkDecl(decl, func(e ir.Expr) {
		if call, ok := e.(*ir.CallRule); ok {
			called = append(called, call.Callee)
		}
	})
	return called
}

// AsSet returns decl if it was written as a rule set, and nil if it was written as a rule.
func AsSet(decl ir.Callable) *ir.RuleSet {
	if set, ok := decl.(*ir.RuleSet); ok && !set.IsRule() {
		return set
	}
	return nil
}

// ResultType returns the type that a call of decl gives. For an `all` rule set, that is a slice of the declared type.
func ResultType(decl ir.Callable) types.Type {
	if set := AsSet(decl); set != nil && set.Mode == ir.ModeAll {
		return types.NewSlice(set.Result)
	}
	return decl.Sig().Result
}

// clone returns a copy of source with its own expressions, lets and clauses. The copy shares variables and callees.
func clone(source ir.Callable) ir.Callable {
	decl, lets := ir.ShallowCopy(source), map[*ir.Let]*ir.Let{}
	if set, ok := decl.(*ir.RuleSet); ok {
		for i, let := range set.Lets {
			set.Lets[i] = ir.ShallowCopy(let)
			lets[let] = set.Lets[i]
		}
		for i, clause := range set.Clauses {
			set.Clauses[i] = ir.ShallowCopy(clause)
		}
	}
	ir.Roots(decl, func(root *ir.Expr) { *root = ir.Clone(*root, lets) })
	return decl
}
