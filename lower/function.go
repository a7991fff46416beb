package lower

import (
	"go/token"
	"go/types"
	"slices"

	"github.com/rulegen/rulegen/hir"
	"github.com/rulegen/rulegen/ir"
)

// function builds the body of one hir.Func. Its methods lower expressions: each appends the checks
// and calls that an expression needs to the current block, and returns a hir expression that cannot
// fail.
type function struct {
	*lowerer
	owner *hir.Code
	fn    *hir.Func
	block *[]hir.Stmt

	vars     map[*ir.Var]hir.Expr // the hir variable or field that holds each source variable
	shared   map[*ir.Var]hir.Expr // the same for the variables of a flow, which all its methods share
	captures map[*ir.Capture]*capture
	label    string    // the label of the rule being lowered, for error messages
	elements []element // the enclosing loops over loose values, outermost first

	// onFailure emits the statements that handle the error err. They must end in a return or a
	// break. By default they return err from the function.
	onFailure func(err hir.Expr)
	// missing is the block for the left side of the enclosing `??`. A read that finds nil, or no
	// such key, breaks out of the block so that the fallback is used.
	missing *hir.Block

	frame   *frame                     // nil unless the function belongs to a rule set
	observe func(*ir.Observe) hir.Expr // lowers a test's view of its conversation; nil outside tests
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

// place returns the hir variable or field that holds v.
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

// emit appends s to the current block. It drops s if the block already ends in a return or a break.
func (f *function) emit(s hir.Stmt) {
	if !hir.Leaves(*f.block) {
		*f.block = append(*f.block, s)
	}
}

// nested calls build, and returns the statements that build emits instead of adding them to the
// current block.
func (f *function) nested(build func()) []hir.Stmt {
	var body []hir.Stmt
	outer := f.block
	f.block = &body
	build()
	f.block = outer
	return body
}

// emitIf emits `if cond { … }`, with the body that then emits. If cond is the constant true it
// emits only the body, and if false nothing.
func (f *function) emitIf(cond hir.Expr, then func()) {
	if hir.IsBool(cond, true) {
		then()
	} else if !hir.IsBool(cond, false) {
		f.emit(&hir.If{Cond: cond, Then: f.nested(then)})
	}
}

func (f *function) returns(values ...hir.Expr) { f.emit(&hir.Return{Values: values}) }

// define declares and returns a variable of type t that holds value, or the zero value if value is
// nil.
func (f *function) define(name string, t types.Type, value hir.Expr) *hir.Var {
	v := &hir.Var{Name: name, Type: t}
	f.emit(&hir.Define{Vars: []*hir.Var{v}, Value: value})
	return v
}

// assign emits target = value. It skips a self-assignment, which go vet would report.
func (f *function) assign(target, value hir.Expr) {
	if !same(target, value) {
		f.emit(hir.Set(target, value))
	}
}

// same reports whether x and y are the same expression, other than a constant.
func same(x, y hir.Expr) bool {
	if isConst(x) || isConst(y) {
		return false
	}
	var keys hir.Keys
	return keys.Of(x) == keys.Of(y)
}

// failure returns an expression for the error that users get: cause, with the file and line of pos
// and the label of the current rule.
func (f *function) failure(pos ir.Pos, cause hir.Expr) hir.Expr {
	return support("Fail", hir.String(pos.File), hir.Line(pos), hir.String(f.label), cause)
}

// guard emits a check that fails with the error err if the condition bad is true.
func (f *function) guard(bad, err hir.Expr) {
	f.emit(&hir.If{Cond: bad, Guard: true, Then: f.nested(func() { f.onFailure(err) })})
}

// require emits a check that fails if the condition bad is true. The error has the position of e,
// and the given cause.
func (f *function) require(e ir.Expr, bad, cause hir.Expr) {
	f.guard(bad, f.failure(e.Base().Pos, f.inElements(cause)))
}

// requirePresent is like require, for the condition that a value is absent. If optional is set, e
// stands on the left of `??`, and an absent value leads to the fallback instead of an error.
func (f *function) requirePresent(e ir.Expr, optional bool, absent, cause hir.Expr) {
	if optional {
		f.emit(&hir.If{Cond: absent, Guard: true, Then: []hir.Stmt{&hir.Break{Target: f.missing}}})
	} else {
		f.require(e, absent, cause)
	}
}

// defineOK emits `result, ok := call`, where result has the given name and type. It returns result
// and the condition !ok.
func (f *function) defineOK(name string, t types.Type, call hir.Expr) (result *hir.Var, failed hir.Expr) {
	result, ok := &hir.Var{Name: name, Type: t}, &hir.Var{Name: "ok", Type: ir.Bool, Role: hir.Status}
	f.emit(&hir.Define{Vars: []*hir.Var{result, ok}, Value: call})
	return result, hir.Not(ok)
}

// checked emits call, which computes e and has a second result that is false on overflow, and a
// guard for that overflow. It returns the variable that holds the first result.
func (f *function) checked(e ir.Expr, name string, call hir.Expr) *hir.Var {
	result, failed := f.defineOK(name, e.Type(), call)
	f.require(e, failed, supportName("ErrOverflow"))
	return result
}

// fallible emits `vars…, err := call` and a guard that fails with wrap(err) if err is not nil.
func (f *function) fallible(call hir.Expr, wrap func(err hir.Expr) hir.Expr, vars ...*hir.Var) {
	err := newErr()
	f.emit(&hir.Define{Vars: append(vars, err), Value: call})
	f.guard(hir.Op(err, token.NEQ, hir.Nil), wrap(err))
}

func newErr() *hir.Var { return &hir.Var{Name: "err", Type: hir.ErrorType, Role: hir.Status} }

// inRule wraps err, the error from a let or from a called rule, with the label of the rule being
// lowered, if it has one.
func (f *function) inRule(err hir.Expr) hir.Expr {
	if f.label == "" {
		return err
	}
	return support("InRule", hir.String(f.label), err)
}

// catching emits body like a try block. A failure inside body does not return from the function. It
// runs the code that handle emits, and continues after body.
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

// leavable emits body inside a [hir.Block] that body can break out of. If every break has the form
// `if c { break }`, directly in the block, no block is needed: the statements after each break go
// under `if !c` instead.
func (f *function) leavable(name string, body func(*hir.Block)) {
	block := &hir.Block{Name: name}
	block.Body = f.nested(func() { body(block) })
	var rest []hir.Stmt // in reverse order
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

// support builds a call of a function of the runtime's root package.
func support(name string, args ...hir.Expr) *hir.Call { return hir.CallTo(hir.Runtime, name, args...) }

func supportName(name string) *hir.Name { return &hir.Name{Path: hir.Runtime, Name: name} }
