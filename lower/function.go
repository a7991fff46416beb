package lower

import (
	"go/token"
	"go/types"
	"slices"

	"github.com/rulegen/rulegen/hir"
	"github.com/rulegen/rulegen/ir"
)

// function builds one hir.Func. Lowering an expression emits, at the end of the current block,
// the checks and calls that it needs, and returns what is left: a value that cannot fail.
type function struct {
	*lowerer
	owner *hir.Code
	fn    *hir.Func
	block *[]hir.Stmt

	vars     map[*ir.Var]hir.Expr // where each variable of the source is kept
	shared   map[*ir.Var]hir.Expr // likewise for those that all the methods of a flow have
	captures map[*ir.Capture]*capture
	label    string    // of the rule being tried
	elements []element // of the loops over loose data that are open, outermost first

	// onFailure emits statements that leave, given an error. At first they return it.
	onFailure func(err hir.Expr)
	// missing is what an optional operation leaves when it finds nothing.
	missing *hir.Block

	frame   *frame                     // in the functions of a rule set
	observe func(*ir.Observe) hir.Expr // in a test
}

// newFunction starts the body of fn and adds it to code. Unless onFailure is replaced, the last
// result of fn must be an error.
func (l *lowerer) newFunction(code *hir.Code, fn *hir.Func) *function {
	code.Funcs = append(code.Funcs, fn)
	f := &function{lowerer: l, owner: code, fn: fn, block: &fn.Body, vars: map[*ir.Var]hir.Expr{}, captures: map[*ir.Capture]*capture{}}
	f.onFailure = func(err hir.Expr) {
		var values []hir.Expr
		for _, result := range fn.Results[:len(fn.Results)-1] {
			values = append(values, &hir.Zero{Type: result})
		}
		f.returns(append(values, err)...)
	}
	return f
}

// place returns where v is kept.
func (f *function) place(v *ir.Var) hir.Expr {
	if place, own := f.vars[v]; own {
		return place
	}
	return f.shared[v]
}

// param adds a parameter that stands for v.
func (f *function) param(v *ir.Var) *hir.Var {
	param := f.newVar(v)
	f.fn.Params = append(f.fn.Params, param)
	return param
}

// newVar makes the variable that stands for v, without declaring it.
func (f *function) newVar(v *ir.Var) *hir.Var {
	local := &hir.Var{Name: v.Name, Type: v.Type}
	if f.addressed[v] {
		local.Role = hir.Mutable
	}
	f.vars[v] = local
	return local
}

// let computes value into a new variable that stands for v. If lowering value has just declared a
// temporary for the result, that temporary becomes the variable, so that the output has no copy.
func (f *function) let(v *ir.Var, value ir.Expr) {
	start := len(*f.block)
	x := f.value(value)
	temporary, ok := x.(*hir.Var)
	if ok && temporary.Role == hir.Fixed && !f.addressed[v] && types.Identical(v.Type, value.Type()) && declares((*f.block)[start:], temporary) {
		temporary.Name, f.vars[v] = v.Name, temporary
		return
	}
	f.declare(v, x, value.Type())
}

// declares reports whether one of the statements in body, not counting nested ones, declares v.
func declares(body []hir.Stmt, v *hir.Var) bool {
	return slices.ContainsFunc(body, func(s hir.Stmt) bool {
		define, ok := s.(*hir.Define)
		return ok && slices.Contains(define.Vars, v)
	})
}

// declare emits and returns a new variable that stands for v. Its initial value is x, of type t.
func (f *function) declare(v *ir.Var, x hir.Expr, t types.Type) *hir.Var {
	if !types.Identical(v.Type, t) {
		x = &hir.Convert{Type: v.Type, X: stored(x, v.Type)}
	}
	local := f.newVar(v)
	f.emit(&hir.Define{Vars: []*hir.Var{local}, Value: x})
	return local
}

// emit appends s to the current block, unless control cannot get there.
func (f *function) emit(s hir.Stmt) {
	if !hir.Leaves(*f.block) {
		*f.block = append(*f.block, s)
	}
}

// nested returns what build emits, without adding it to the current block.
func (f *function) nested(build func()) []hir.Stmt {
	var body []hir.Stmt
	outer := f.block
	f.block = &body
	build()
	f.block = outer
	return body
}

// emitIf emits `if cond { then }`, or less where cond is a constant.
func (f *function) emitIf(cond hir.Expr, then func()) {
	if hir.IsBool(cond, true) {
		then()
	} else if !hir.IsBool(cond, false) {
		f.emit(&hir.If{Cond: cond, Then: f.nested(then)})
	}
}

func (f *function) returns(values ...hir.Expr) { f.emit(&hir.Return{Values: values}) }

// define declares a variable that holds value, or zero if that is nil.
func (f *function) define(name string, t types.Type, value hir.Expr) *hir.Var {
	v := &hir.Var{Name: name, Type: t}
	f.emit(&hir.Define{Vars: []*hir.Var{v}, Value: value})
	return v
}

// assign emits target = value, unless they are the same, which go vet would report.
func (f *function) assign(target, value hir.Expr) {
	if !same(target, value) {
		f.emit(hir.Set(target, value))
	}
}

func same(x, y hir.Expr) bool {
	if isConst(x) || isConst(y) {
		return false
	}
	var keys hir.Keys
	return keys.Of(x) == keys.Of(y)
}

// failure is the error for cause at pos.
func (f *function) failure(pos ir.Pos, cause hir.Expr) hir.Expr {
	return support("Fail", hir.String(pos.File), hir.Line(pos), hir.String(f.label), cause)
}

// guard fails with err if bad holds.
func (f *function) guard(bad, err hir.Expr) {
	f.emit(&hir.If{Cond: bad, Guard: true, Then: f.nested(func() { f.onFailure(err) })})
}

// require fails at e with cause if bad holds.
func (f *function) require(e ir.Expr, bad, cause hir.Expr) {
	f.guard(bad, f.failure(e.Base().Pos, f.inElements(cause)))
}

// requirePresent is require for an operation that may be on the left of `??`.
func (f *function) requirePresent(e ir.Expr, optional bool, absent, cause hir.Expr) {
	if optional {
		f.emit(&hir.If{Cond: absent, Guard: true, Then: []hir.Stmt{&hir.Break{Target: f.missing}}})
	} else {
		f.require(e, absent, cause)
	}
}

// defineOK takes the two results of call, and gives the first and the condition that it failed.
func (f *function) defineOK(name string, t types.Type, call hir.Expr) (result *hir.Var, failed hir.Expr) {
	result, ok := &hir.Var{Name: name, Type: t}, &hir.Var{Name: "ok", Type: ir.Bool, Role: hir.Status}
	f.emit(&hir.Define{Vars: []*hir.Var{result, ok}, Value: call})
	return result, hir.Not(ok)
}

// checked gives the first result of call, and fails at e with overflow unless the second is true.
func (f *function) checked(e ir.Expr, name string, call hir.Expr) *hir.Var {
	result, failed := f.defineOK(name, e.Type(), call)
	f.require(e, failed, supportName("ErrOverflow"))
	return result
}

// fallible takes the results of call into vars and an error, and fails with what wrap makes of that.
func (f *function) fallible(call hir.Expr, wrap func(err hir.Expr) hir.Expr, vars ...*hir.Var) {
	err := newErr()
	f.emit(&hir.Define{Vars: append(vars, err), Value: call})
	f.guard(hir.Op(err, token.NEQ, hir.Nil), wrap(err))
}

func newErr() *hir.Var { return &hir.Var{Name: "err", Type: hir.ErrorType, Role: hir.Status} }

// inRule adds the current label to the error of a let or a rule.
func (f *function) inRule(err hir.Expr) hir.Expr {
	if f.label == "" {
		return err
	}
	return support("InRule", hir.String(f.label), err)
}

// catching emits body so that a failure in it runs handle, and then goes on after body.
func (f *function) catching(handle func(err hir.Expr), body func()) {
	f.leavable("attempt", func(block *hir.Block) {
		outer := f.onFailure
		f.onFailure = func(err hir.Expr) {
			handle(err)
			f.emit(&hir.Break{Target: block})
		}
		body()
		f.onFailure = outer
	})
}

// leavable emits body in a block that it may break out of. Where it only does so from guards of
// the block itself, the rest of the block goes under the opposite condition instead.
func (f *function) leavable(name string, body func(*hir.Block)) {
	block := &hir.Block{Name: name}
	block.Body = f.nested(func() { body(block) })
	var rest []hir.Stmt // backwards
	for i, s := range slices.Backward(block.Body) {
		if guard, ok := s.(*hir.If); ok && !hir.AwaitsGuard(block.Body[:i]) && len(guard.Else) == 0 && len(guard.Then) == 1 && isBreakOf(guard.Then[0], block) {
			slices.Reverse(rest)
			if len(rest) > 0 {
				rest = []hir.Stmt{&hir.If{Cond: hir.Not(guard.Cond), Then: rest}}
			}
		} else if hir.Breaks([]hir.Stmt{s}, block) {
			f.emit(block)
			return
		} else {
			rest = append(rest, s)
		}
	}
	for _, s := range slices.Backward(rest) {
		f.emit(s)
	}
}

func isBreakOf(s hir.Stmt, block *hir.Block) bool {
	leave, ok := s.(*hir.Break)
	return ok && leave.Target == block
}

// support calls a function of the runtime's root package.
func support(name string, args ...hir.Expr) *hir.Call { return hir.CallTo(hir.Runtime, name, args...) }

func supportName(name string) *hir.Name { return &hir.Name{Path: hir.Runtime, Name: name} }
