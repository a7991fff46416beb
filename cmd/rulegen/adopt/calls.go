package adopt

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/tools/go/types/typeutil"
)

// textFunctions are those of the standard library that are worked out on the plain text of their arguments.
var textFunctions = map[string]func(args []string) string{
	"regexp.QuoteMeta":   func(args []string) string { return regexp.QuoteMeta(args[0]) },
	"strconv.Itoa":       func(args []string) string { return args[0] },
	"strings.ReplaceAll": func(args []string) string { return strings.ReplaceAll(args[0], args[1], args[2]) },
	"strings.ToLower":    func(args []string) string { return strings.ToLower(args[0]) },
	"strings.ToUpper":    func(args []string) string { return strings.ToUpper(args[0]) },
	"strings.TrimPrefix": func(args []string) string { return strings.TrimPrefix(args[0], args[1]) },
	"strings.TrimSpace":  func(args []string) string { return strings.TrimSpace(args[0]) },
	"strings.TrimSuffix": func(args []string) string { return strings.TrimSuffix(args[0], args[1]) },
}

func (e *evaluator) call(call *ast.CallExpr) value {
	callee := typeutil.StaticCallee(e.TypesInfo, call)
	if callee == nil || len(call.Args) == 1 && isTuple(e.TypesInfo.TypeOf(call.Args[0])) {
		return e.failAt(call)
	}
	switch name := callee.FullName(); {
	case name == "regexp.MustCompile":
		return e.eval(call.Args[0])
	case name == "(*regexp.Regexp).String" && len(call.Args) == 0:
		return e.eval(ast.Unparen(call.Fun).(*ast.SelectorExpr).X)
	case name == "fmt.Sprintf" && !call.Ellipsis.IsValid():
		return e.sprintf(call)
	case name == "strings.Join":
		var parts []value
		separator := e.eval(call.Args[1])
		for i, item := range e.eval(call.Args[0]).items {
			if i > 0 {
				parts = append(parts, separator)
			}
			parts = append(parts, item)
		}
		return e.concat(parts...)
	case textFunctions[name] != nil:
		var args []string
		for _, arg := range call.Args {
			args = append(args, e.plainText(arg))
		}
		text := textFunctions[name](args)
		e.spend(len(text))
		return literal(text)
	case callee.Pkg() == e.Types && callee.Signature().Recv() == nil:
		return e.callOwn(callee, call)
	}
	return e.fail("its pattern depends on a call of " + types.ExprString(call.Fun))
}

func isTuple(t types.Type) bool {
	_, ok := t.(*types.Tuple)
	return ok
}

// plainText works out an expression whose names cannot be kept.
func (e *evaluator) plainText(expr ast.Expr) string {
	v := e.eval(expr)
	for _, term := range v.terms {
		e.hidesConstant = e.hidesConstant || term.isName
	}
	return v.text()
}

var verb = regexp.MustCompile(`%(?:\[(\d+)\])?(.?)`)

func (e *evaluator) sprintf(call *ast.CallExpr) value {
	format, args := e.plainText(call.Args[0]), call.Args[1:]
	var parts []value
	done, next, indexed := 0, 0, false
	for _, match := range verb.FindAllStringSubmatchIndex(format, -1) {
		parts = append(parts, literal(format[done:match[0]]))
		done = match[1]
		if match[2] >= 0 {
			number, _ := strconv.Atoi(format[match[2]:match[3]])
			next, indexed = number-1, true
		}
		letter := format[match[4]:match[5]]
		switch {
		case letter == "%":
			parts = append(parts, literal("%"))
		case next < 0 || next >= len(args) || !printsPlainly(letter, e.TypesInfo.TypeOf(args[next])):
			return e.failAt(call)
		default:
			parts = append(parts, e.eval(args[next]))
			next++
		}
	}
	if next < len(args) && !indexed {
		return e.failAt(call)
	}
	return e.concat(append(parts, literal(format[done:]))...)
}

// printsPlainly reports whether a verb prints a value as its text, or as its digits.
func printsPlainly(verb string, t types.Type) bool {
	basic, _ := t.Underlying().(*types.Basic)
	switch {
	case isRegexp(t):
		return verb == "s" || verb == "v"
	case basic == nil || types.NewMethodSet(t).Len() > 0:
		return false
	case isString(t):
		return verb == "s" || verb == "v"
	}
	return basic.Info()&types.IsInteger != 0 && (verb == "d" || verb == "v")
}

// callOwn runs a function of the package, if it does no more than put text together.
func (e *evaluator) callOwn(callee *types.Func, call *ast.CallExpr) value {
	declaration, signature := e.declarationOf(callee).Node().(*ast.FuncDecl), callee.Signature()
	if declaration.Body == nil || signature.Results().Len() != 1 || hasConstraints(e.pathOf(declaration), e.fileAt(declaration.Pos())) {
		return e.fail("its pattern depends on a call of " + callee.Name())
	}
	bound := map[types.Object]value{signature.Results().At(0): {}}
	for i := range signature.Params().Len() {
		if signature.Variadic() && i == signature.Params().Len()-1 && !call.Ellipsis.IsValid() {
			bound[signature.Params().At(i)] = e.list(call.Lparen, call.Args[i:])
		} else {
			bound[signature.Params().At(i)] = e.eval(call.Args[i])
		}
	}
	e.pieces = append(e.pieces, callee)
	outer := e.bound
	defer func() { e.bound = outer }()
	e.bound = bound
	body := declaration.Body.List
	last, ok := body[len(body)-1].(*ast.ReturnStmt)
	if !ok || len(last.Results) != 1 || !e.run(body[:len(body)-1]) {
		return e.fail("its pattern depends on " + callee.Name() + ", which does more than put text together")
	}
	return e.eval(last.Results[0])
}

// run carries out statements, and reports whether all are of the few kinds that it knows.
func (e *evaluator) run(statements []ast.Stmt) bool {
	for _, statement := range statements {
		if !e.spend(1) || !e.execute(statement) {
			return false
		}
	}
	return true
}

func (e *evaluator) execute(statement ast.Stmt) bool {
	switch statement := statement.(type) {
	case *ast.DeclStmt:
		for _, spec := range statement.Decl.(*ast.GenDecl).Specs {
			declared, ok := spec.(*ast.ValueSpec)
			if !ok || len(declared.Names) != 1 {
				return false
			}
			object := e.TypesInfo.Defs[declared.Names[0]]
			e.bound[object] = value{}
			if len(declared.Values) == 1 {
				e.bound[object] = e.eval(declared.Values[0])
			} else if !isString(object.Type()) {
				return false
			}
		}
		return true
	case *ast.AssignStmt:
		variable, _ := e.objectOf(statement.Lhs[0]).(*types.Var)
		if len(statement.Lhs) != 1 || variable == nil || variable.Kind() == types.PackageVar || variable.IsField() {
			return false
		}
		v := e.eval(statement.Rhs[0])
		if statement.Tok == token.ADD_ASSIGN && isString(variable.Type()) {
			v = e.concat(e.bound[variable], v)
		} else if statement.Tok != token.DEFINE && statement.Tok != token.ASSIGN {
			return false
		}
		e.bound[variable] = v
		return true
	case *ast.RangeStmt:
		_, isSlice := e.TypesInfo.TypeOf(statement.X).Underlying().(*types.Slice)
		if !isSlice || statement.Tok != token.DEFINE || statement.Value == nil || !isBlank(statement.Key) {
			return false
		}
		for _, item := range e.eval(statement.X).items {
			e.bound[e.objectOf(statement.Value)] = item
			if !e.run(statement.Body.List) {
				return false
			}
		}
		return true
	}
	return false
}
