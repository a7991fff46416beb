package adopt

import (
	"cmp"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/rulegen/rulegen/frontend/syntax"
)

// maxSteps bounds the work on one pattern, and with it recursion and the pattern's length.
const maxSteps = 200_000

// A term is one operand of a pattern, as a .rules file writes it.
type term struct {
	code, text string // its source, and what that stands for
	isName     bool
	gap        string // the comments and the line break before it
}

// A value is a worked-out string, or a slice of them. A regex counts as its pattern.
type value struct {
	terms []term
	items []value
}

func literal(text string) value {
	code := strconv.Quote(text)
	if strconv.CanBackquote(text) {
		code = "`" + text + "`"
	}
	return value{terms: []term{{code: code, text: text}}}
}

func (v value) text() string {
	var text strings.Builder
	for _, term := range v.terms {
		text.WriteString(term.text)
	}
	return text.String()
}

// code returns the value as an expression of a .rules file.
func (v value) code() string {
	var code []string
	for i, term := range v.terms {
		if i == 0 {
			term.gap = ""
		}
		code = append(code, term.gap+term.code)
	}
	return cmp.Or(strings.Join(code, " + "), `""`)
}

func (v value) after(gap string) value {
	v.terms = slices.Clone(v.terms)
	if len(v.terms) > 0 {
		v.terms[0].gap = gap + v.terms[0].gap
	}
	return v
}

// merged joins the literals that calls have left side by side on a line.
func (v value) merged() (result value) {
	for _, next := range v.terms {
		last := len(result.terms) - 1
		if last >= 0 && next.gap == "" && !next.isName && !result.terms[last].isName && strconv.CanBackquote(result.terms[last].text+next.text) {
			result.terms[last].text += next.text
			result.terms[last].code = "`" + result.terms[last].text + "`"
		} else if next.text != "" || next.isName || next.gap != "" {
			result.terms = append(result.terms, next)
		}
	}
	return result
}

// A pattern is a Go expression, worked out.
type pattern struct {
	value
	imports []*types.PkgName
	// pieces are what it was worked out from and a .rules file cannot name: variables, functions and local constants.
	pieces []types.Object
	// hidesConstant says that a constant's value is written out in it, so that it would not follow a change.
	hidesConstant bool
	unknown       string // why it could not be worked out
}

// An evaluator works out one pattern. After a failure it goes on with empty values.
type evaluator struct {
	*target
	pattern
	bound map[types.Object]value // the parameters and variables of the function being called
	// constants names the pieces that become constants of a .rules file. All others are written out.
	constants map[types.Object]string
	steps     int
}

// workOut returns the pattern that an expression gives. If it is inside a wrapper, argument is what the parameter gets.
func (t *target) workOut(expr ast.Expr, parameter *types.Var, argument ast.Expr, constants map[types.Object]string) *pattern {
	e := &evaluator{target: t, constants: constants}
	if parameter != nil {
		e.bound = map[types.Object]value{parameter: e.eval(argument)}
	}
	e.value = e.eval(expr)
	if t.TypesInfo.Types[expr].Value == nil {
		e.value = e.merged()
	}
	return &e.pattern
}

func (e *evaluator) fail(reason string) value {
	e.unknown = cmp.Or(e.unknown, reason)
	return value{}
}

func (e *evaluator) failAt(node ast.Node) value {
	return e.fail("its pattern cannot be worked out from the code at " + e.where(node))
}

// spend counts work, and reports whether to go on.
func (e *evaluator) spend(steps int) bool {
	e.steps += steps
	if e.steps > maxSteps {
		e.fail("its pattern takes too long to work out")
	}
	return e.unknown == ""
}

func (e *evaluator) concat(values ...value) (joined value) {
	for _, v := range values {
		if e.spend(len(v.terms)) {
			joined.terms = append(joined.terms, v.terms...)
		}
	}
	return joined
}

func (e *evaluator) eval(expr ast.Expr) value {
	if !e.spend(10) {
		return value{}
	}
	known := e.TypesInfo.Types[expr].Value
	if known != nil && known.Kind() != constant.String {
		return e.writeOut(expr)
	}
	switch expr := expr.(type) {
	case *ast.BasicLit:
		return value{terms: []term{{code: expr.Value, text: constant.StringVal(known)}}}
	case *ast.ParenExpr:
		return e.eval(expr.X) // joining text is associative
	case *ast.BinaryExpr:
		if isString(e.TypesInfo.TypeOf(expr)) {
			return e.concat(e.eval(expr.X), e.eval(expr.Y).after(e.gap(expr.X.End(), expr.Y.Pos())))
		}
	case *ast.Ident, *ast.SelectorExpr:
		switch object := e.objectOf(expr).(type) {
		case *types.Const:
			return e.constant(expr, object)
		case *types.Var:
			return e.variable(object)
		}
	case *ast.CompositeLit:
		if _, isSlice := e.TypesInfo.TypeOf(expr).Underlying().(*types.Slice); isSlice {
			return e.list(expr.Lbrace, expr.Elts)
		}
	case *ast.CallExpr:
		if e.TypesInfo.Types[expr.Fun].IsType() && isString(e.TypesInfo.TypeOf(expr)) && isString(e.TypesInfo.TypeOf(expr.Args[0])) {
			return e.eval(expr.Args[0]) // the conversion changes only the type, which constant sees to
		}
		if known == nil {
			return e.call(expr)
		}
		return e.writeOut(expr)
	}
	return e.failAt(expr)
}

func isString(t types.Type) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&types.IsString != 0
}

func (e *evaluator) list(start token.Pos, elements []ast.Expr) (list value) {
	for _, element := range elements {
		list.items = append(list.items, e.eval(element).after(e.gap(start, element.Pos())))
		start = element.End()
	}
	return list
}

// writeOut returns a constant expression that a .rules file cannot repeat as a literal: a number as its digits.
func (e *evaluator) writeOut(expr ast.Expr) value {
	for node := range ast.Preorder(expr) {
		name, _ := node.(*ast.Ident)
		if named, ok := e.TypesInfo.Uses[name].(*types.Const); ok && named.Pkg() != nil {
			e.checkFixed(named)
			e.hidesConstant = true
		}
	}
	switch known := e.TypesInfo.Types[expr].Value; known.Kind() {
	case constant.String:
		return literal(constant.StringVal(known))
	case constant.Int:
		return literal(known.ExactString())
	}
	return e.failAt(expr)
}

// checkFixed refuses a constant that may differ between builds, such as filepath.Separator: generated code holds one value for all.
func (e *evaluator) checkFixed(named *types.Const) {
	if named.Pkg() == e.Types && !e.isGlobal(named) {
		if definition := e.definitionOf(named); definition != nil {
			e.writeOut(definition)
		}
	} else if e.whyVaries(named) != "" {
		e.fail("its pattern uses " + named.Name() + ", whose value may depend on the system or on build tags")
	}
}

func (e *evaluator) constant(expr ast.Expr, named *types.Const) value {
	if named.Pkg() == e.Types && !e.isGlobal(named) {
		return e.piece(named, e.definitionOf(named))
	}
	e.checkFixed(named)
	code, nameable := named.Name(), named.Pkg() == e.Types && !syntax.IsReserved(named.Name())
	if selector, ok := expr.(*ast.SelectorExpr); ok {
		pkg := e.objectOf(selector.X).(*types.PkgName)
		code, nameable = pkg.Name()+"."+code, !syntax.IsReserved(pkg.Name())
		e.imports = append(e.imports, pkg)
	}
	if !nameable {
		return e.writeOut(expr)
	}
	if _, hasOwnType := types.Unalias(named.Type()).(*types.Named); hasOwnType {
		code = "string(" + code + ")" // two such types cannot be joined
	}
	return value{terms: []term{{code: code, text: constant.StringVal(named.Val()), isName: true}}}
}

func (e *evaluator) variable(variable *types.Var) value {
	if v, ok := e.bound[variable]; ok {
		return v
	}
	if reason := e.whyNotKnown(variable); reason != "" {
		return e.fail("its pattern depends on " + variable.Name() + ", which " + reason)
	}
	return e.piece(variable, e.definitionOf(variable))
}

func (e *evaluator) piece(object types.Object, definition ast.Expr) value {
	e.pieces = append(e.pieces, object)
	v := e.eval(definition)
	if name := e.constants[object]; name != "" {
		return value{terms: []term{{code: name, text: v.text(), isName: true}}}
	}
	return v
}

// gap returns the comments and the line break between two operands.
func (t *target) gap(start, end token.Pos) (gap string) {
	for _, comment := range commentsBetween(t.fileAt(start), start, end) {
		if gap == "" && t.Fset.Position(start).Line < t.Fset.Position(comment.Pos()).Line {
			gap = "\n"
		}
		gap += comment.Text + "\n"
	}
	if gap == "" && t.Fset.Position(start).Line < t.Fset.Position(end).Line {
		return "\n"
	}
	return gap
}
