package check

import (
	"cmp"
	"go/constant"
	"go/token"
	"go/types"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/syntax"
	"github.com/rulegen/rulegen/ir"
)

// An invocation is a call of a built-in function, with the function's name.
type invocation struct {
	*syntax.Call
	name string
}

// callBuiltin checks a call of a built-in against its entry in [ir.Builtins].
func (c *checker) callBuiltin(call invocation) operand {
	switch entry := ir.Func(call.name).Entry(); {
	case entry.ListArgs > 0:
		return c.callOnList(call, entry)
	case entry.Fold == nil:
		return c.callByForm(call, entry)
	case len(call.Args) > 1 && *entry.Fold == ir.FoldMin:
		return c.extreme(call, token.LSS)
	case len(call.Args) > 1 && *entry.Fold == ir.FoldMax:
		return c.extreme(call, token.GTR)
	default:
		return c.folding(call, *entry.Fold)
	}
}

func (c *checker) callByForm(call invocation, entry *ir.BuiltinFunc) operand {
	if !slices.ContainsFunc(entry.Forms, func(form ir.Form) bool { return len(form.Params) == len(call.Args) }) {
		var counts []string
		for _, form := range entry.Forms {
			counts = append(counts, strconv.Itoa(len(form.Params)))
		}
		slices.Sort(counts)
		takes := strings.Join(slices.Compact(counts), " or ") + " arguments"
		c.errorf(call.Range, "%s takes %s, not %d", call.name, strings.Replace(takes, "1 arguments", "1 argument", 1), len(call.Args)).
			Hintf("%s gives %s", entry.Usage, entry.Help)
		return invalid
	}
	args := make([]operand, len(call.Args))
	for i, arg := range call.Args {
		args[i] = c.value(arg)
		if list, ok := args[i].Expr.(*listLiteral); ok && list.constant && entry.Name == ir.FuncLen {
			return c.integer(call.Range, big.NewInt(int64(len(list.elems))))
		}
		args[i] = c.argumentFor(entry, i, args[i])
	}
	if entry.Name == ir.FuncInt && c.isLong(args[0]) {
		entry = ir.FuncTrunc.Entry()
	}
	result := c.builtin(call.Range, entry.Name, args...)
	if entry.KeepsName && args[0].kind().IsInteger() && result.kind() == ir.KindDecimal { // round(1250, -2) is whole
		result = c.builtin(call.Range, ir.FuncTrunc, result).in(result.unit)
	}
	result.at = call.Range
	return result
}

// argumentFor prepares x as argument i of the built-in entry. An untyped literal gets its default
// type. A number type of another package, such as big.Int, becomes a decimal, except that a
// json.Number stays text if the built-in accepts text there.
func (c *checker) argumentFor(entry *ir.BuiltinFunc, i int, x operand) operand {
	if isUntyped(x) && entry.Name == ir.FuncLen {
		return c.follow(c.exactList(x))
	}
	if isUntyped(x) {
		return c.follow(c.withDefaultType(x))
	}
	if x.kind() == ir.KindString && slices.ContainsFunc(entry.Forms, func(form ir.Form) bool { return i < len(form.Params) && form.Params[i] == ir.KindString }) {
		return x // a json.Number stays text, since the built-in takes text
	}
	return c.numeric(x)
}

// builtin builds a call of the built-in f, and computes it if the arguments are constants. Some
// form of f must take this number of arguments.
func (c *checker) builtin(at diag.Range, f ir.Func, args ...operand) operand {
	entry := f.Entry()
	for i, x := range args {
		if f != ir.FuncFloat { // any other result may depend on the last digits
			x = c.checkWinner(x)
			args[i] = x
		}
		takes := func(form ir.Form) bool { return len(form.Params) == len(args) && form.Params[i].Takes(x.kind()) }
		if (isFailure(x) || x.kind() == ir.KindReal) && !slices.ContainsFunc(entry.Forms, takes) {
			first := slices.IndexFunc(entry.Forms, func(form ir.Form) bool { return len(form.Params) == len(args) })
			args[i] = c.coerce(x, entry.Forms[first].Params[i])
		}
	}
	exprs, ok := exprsOf(args)
	if !ok {
		return invalid
	}
	if i := slices.IndexFunc(args, isLoose); i >= 0 {
		return c.looseBuiltin(at, f, args, i)
	}
	first := args[0]
	if f == ir.FuncString && first.kind() == ir.KindSlice && types.Identical(ir.Elem(first.Type()), types.Typ[types.Byte]) {
		return c.to(first, ir.String)
	}
	if f == ir.FuncString && isNetip(first, "Addr") {
		return value(at, &ir.Builtin{Node: c.node(at, ir.String), Func: f, Form: &addressText, Args: exprs})
	}
	form := c.formFor(entry, args)
	switch {
	case form == nil, !c.knownZone(form, args):
		return invalid
	case form.Go == "" && entry.KeepsName:
		return first
	case form.Go == "":
		return c.to(first, c.plainType(form.Result, ir.Float64))
	}
	e := &ir.Builtin{Node: c.node(at, c.plainType(form.Result, ir.Float64)), Func: f, Form: form, Args: exprs}
	if f == ir.FuncKeys || f == ir.FuncValues {
		return c.partsOfMap(at, e, first)
	}
	if form.Elem != nil {
		e.Typ = types.NewSlice(form.Elem)
	} else if form.Params[0] == form.Result {
		e.Typ = c.plainType(form.Result, first.Type())
	}
	var unit types.Type
	if entry.KeepsName {
		unit = first.named()
	}
	if known, refusal := ir.Evaluate(e); known != nil {
		if (f == ir.FuncLower || f == ir.FuncUpper) && strings.ContainsFunc(constant.StringVal(first.constant()), func(r rune) bool { return r > unicode.MaxASCII }) {
			c.file.checked.Unicode = unicode.Version
		}
		return c.computed(at, known, nil).in(unit)
	} else if refusal != nil && !c.expectingFailure {
		return c.computed(args[refusal.Arg].at, nil, refusal)
	}
	for i, x := range args {
		x = c.to(x, c.plainType(form.Params[i], x.Type()))
		if !x.ok() {
			return invalid
		}
		e.Args[i] = x.Expr
	}
	if f == ir.FuncLen {
		e.Typ = ir.Int // as in Go
	}
	return value(at, e).in(unit)
}

// formFor returns the first form (overload) of the built-in entry that accepts args. If there is
// none, it reports the first argument that rules out all forms, and returns nil.
func (c *checker) formFor(entry *ir.BuiltinFunc, args []operand) *ir.Form {
	forms := slices.DeleteFunc(slices.Clone(entry.Forms), func(form ir.Form) bool { return len(form.Params) != len(args) })
	for i, x := range args {
		want := forms[0].Params[i]
		forms = slices.DeleteFunc(forms, func(form ir.Form) bool { return !form.Params[i].Takes(x.kind()) })
		if len(forms) > 0 {
			continue
		}
		needs := kindWords[want]
		if i == 0 {
			needs = cmp.Or(entry.Needs, needs)
		}
		d := c.wrongKind(x, string(entry.Name), needs)
		if i > 0 && want.IsInteger() && x.constant() != nil {
			d.Hintf("%s gives %s", entry.Usage, entry.Help)
		} else if want.IsInteger() && x.kind().IsNumber() {
			hintAtRounding(d, x)
		} else if entry.Name != ir.FuncLen {
			c.hintAtConversion(d, x, want)
		}
		if entry.Name == ir.FuncDate && len(args) == 1 {
			hintAtDates(d, x, ir.KindDate)
		}
		return nil
	}
	return &forms[0]
}

// plainType returns the type in which a value of this kind is passed to the Go function of an
// [ir.Form]. own is the value's present type, which a list, map or float keeps.
func (c *checker) plainType(kind ir.Kind, own types.Type) types.Type {
	plain := map[ir.Kind]types.Type{
		ir.KindBool: ir.Bool, ir.KindString: ir.String, ir.KindSigned: ir.Int64, ir.KindUnsigned: ir.Uint64, ir.KindDecimal: ir.Decimal,
		ir.KindFloat: own.Underlying(), ir.KindReal: ir.Real, ir.KindDuration: c.durationType(), ir.KindTime: c.timeType(), ir.KindDate: ir.Date,
	}
	return cmp.Or(plain[kind], own)
}

// extreme checks a call of min or max with several arguments. wins is token.LSS for min and
// token.GTR for max.
func (c *checker) extreme(call invocation, wins token.Token) operand {
	args := make([]operand, len(call.Args))
	for i, arg := range call.Args {
		args[i] = c.numeric(c.value(arg))
	}
	if !slices.ContainsFunc(args, func(x operand) bool { return !isLoose(x) }) {
		return c.looseExtreme(call, c.looseList(call.Range, args))
	}
	for i, x := range args {
		x = c.coerceBeside(x, args...)
		if isLoose(args[i]) && x.kind() == ir.KindReal {
			x.Expr = readWith(ir.LooseCandidate, x.Expr)
		}
		if x.ok() && !isOrdered(x.kind()) {
			c.wrongKind(x, call.name, "numbers, times, dates, durations or text")
			return invalid
		}
		args[i] = x
	}
	args, ok := c.unify(args, "the values in "+call.name)
	if !ok {
		return invalid
	}
	best := args[0]
	for _, x := range args {
		better, known := c.foldComparison(wins, x, best)
		if !known {
			exprs, _ := exprsOf(args)
			return value(call.Range, &ir.Builtin{Node: c.node(call.Range, best.Type()), Func: ir.Func(call.name), Args: exprs}).in(best.unit)
		}
		if better {
			best = x
		}
	}
	return c.reuse(call.Range, best)
}

// isOrdered reports whether values of kind k can be ordered with <.
func isOrdered(k ir.Kind) bool { return k.IsNumber() || isTemporal(k) || k == ir.KindString }
