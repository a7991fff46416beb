package adopt

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/edge"
)

// This file handles the ways in which a regex leaves the code that the type checker can relate it to:
// through the public API, interfaces, generics and reflection.

// pinPublicAPI pins the regexes that another module can reach from the exported names of pkg.
func (g *graph) pinPublicAPI(pkg *types.Package) {
	for _, name := range pkg.Scope().Names() {
		object := pkg.Scope().Lookup(name)
		if !object.Exported() || strings.HasSuffix(g.fset.PositionFor(object.Pos(), false).Filename, "_test.go") {
			continue
		}
		nodes := g.nodesIn(object.Type(), publicAPI, object.Pos())
		if generic, ok := object.Type().(interface{ TypeParams() *types.TypeParamList }); ok {
			for param := range generic.TypeParams().TypeParams() {
				nodes = append(nodes, g.nodesIn(param.Constraint(), exportedMethod, object.Pos())...)
			}
		}
		// A node of its own keeps the public API apart from other reasons to pin the same regexes.
		exported := &node{reason: "is in the public API through " + name + " at " + g.where(object.Pos()), public: true}
		g.follow(exported, slices.DeleteFunc(nodes, func(n *node) bool { return n.kind == typeParameterNode || n.kind == contentsNode })...)
	}
}

// pinLinknames pins the regexes in the declarations that f's go:linkname comments share with other packages.
func (g *graph) pinLinknames(pkg *types.Package, f *file) {
	for _, group := range f.Comments {
		for _, comment := range group.List {
			rest, isLinkname := strings.CutPrefix(comment.Text, "//go:linkname ")
			if !isLinkname {
				continue
			}
			words := strings.Fields(rest)
			for i, word := range words {
				if i == 0 && pkg.Scope().Lookup(word) != nil {
					g.pinUntraceable(comment.Pos(), pkg.Scope().Lookup(word).Type())
				} else {
					g.linknamed[word] = comment.Pos()
				}
			}
		}
	}
}

// pinLinknamed pins the regexes in the declarations that a go:linkname comment of another package names.
func (g *graph) pinLinknamed(pkg *types.Package) {
	for symbol, at := range g.linknamed {
		if name, ok := strings.CutPrefix(symbol, pkg.Path()+"."); ok && pkg.Scope().Lookup(name) != nil {
			g.pinUntraceable(at, pkg.Scope().Lookup(name).Type())
		}
	}
}

// putInInterface records that a value of type from is converted to the interface type to. For an
// interface that the module declares, the graph sees every inspection of the value's type. For any other,
// the value's regexes are pinned.
func (t *tracer) putInInterface(from, to types.Type, at token.Pos) {
	for _, reach := range []depth{exportedField, everyField} {
		if contents := t.contentsOf(to, reach); contents != nil {
			t.follow(contents, t.nodesIn(from, reach, at)...)
			contents.held = append(contents.held, from)
		}
	}
	if to.Underlying().(*types.Interface).NumMethods() > 0 {
		t.noteForeignMethods(from, at)
	} else {
		t.inAny.held = append(t.inAny.held, from)
	}
	if container := t.containerOf(to); container != nil {
		t.putInContainer(from, container, exportedMethod, at)
		if isInterface(from) && t.containerOf(from) == nil || from == invalid {
			container.pin("is in an interface with values of unknown types at " + t.where(at))
		}
		return
	}
	reach := exportedField // A function that takes any value is likely to use reflection.
	if to.Underlying().(*types.Interface).NumMethods() > 0 {
		reach = exportedMethod
	}
	if _, isFunction := from.Underlying().(*types.Signature); isFunction && len(t.regexesIn(from, identity, at)) > 0 {
		t.templateData.pin("is given to a template, which may pass it to the function at " + t.where(at))
	}
	t.pinInspected(t.nodesIn(from, reach, at), at)
}

// noteForeignMethods adds to graph.methods those methods of a type that another module declares. Their
// signatures keep the standard type, so an interface of this module that lists one must keep it too.
func (t *tracer) noteForeignMethods(of types.Type, at token.Pos) {
	for selection := range t.methodSets.MethodSet(of).Methods() {
		if method := selection.Obj(); !t.own[method.Pkg()] && method.Pkg() != t.standard {
			t.noteMethod(method.Name(), method.Type(), at)
		}
	}
}

func (t *tracer) pinInspected(nodes []*node, at token.Pos) {
	if len(nodes) > 0 {
		pinAll(nodes, "is in an interface whose type may be inspected, at "+t.where(at))
	}
}

// putInContainer records that a container node can hold values of type held. If the container is pinned,
// so is everything within reach in those values.
func (t *tracer) putInContainer(held types.Type, container *node, reach depth, at token.Pos) {
	t.link(append([]*node{container}, t.nodesIn(held, identity, at)...)...)
	t.follow(container, t.nodesIn(held, reach, at)...)
	container.held = append(container.held, held)
}

// takeFromInterface records a type assertion from the interface type from to the type asserted.
func (t *tracer) takeFromInterface(from, asserted types.Type, at token.Pos) {
	if isInterface(asserted) {
		t.putInInterface(from, asserted, at)
		t.assertMethods(from, asserted.Underlying().(*types.Interface), at)
	} else if container := t.containerOf(from); container != nil {
		t.putInContainer(asserted, container, identity, at)
	} else {
		t.pinInspected(t.nodesIn(asserted, identity, at), at)
	}
}

// assertMethods records that a value of the interface type from is tested for the methods of asserted. If
// the value may come from another module, its exported methods have the standard type in their signatures.
func (t *tracer) assertMethods(from types.Type, asserted *types.Interface, at token.Pos) {
	for method := range asserted.Methods() {
		if !method.Exported() {
			continue
		}
		nodes := t.regexesIn(method.Type(), identity, at)
		if container := t.containerOf(from); container != nil {
			t.follow(container, nodes...)
		} else {
			t.pinInspected(nodes, at)
		}
	}
}

// plainGenerics are the standard packages whose generic code never inspects the type of a value.
var plainGenerics = []string{"cmp", "iter", "maps", "slices", "sync", "sync/atomic", "unique", "weak"}

// instantiate records that a generic function or type is given the type arguments args.
func (t *tracer) instantiate(generic types.Object, args *types.TypeList, at token.Pos) {
	declared, ok := generic.Type().(interface{ TypeParams() *types.TypeParamList })
	if !ok {
		return
	}
	for i := range min(args.Len(), declared.TypeParams().Len()) {
		arg, param := args.At(i), declared.TypeParams().At(i)
		t.link(append([]*node{t.typeArguments}, t.regexesIn(arg, identity, at)...)...)
		t.noteForeignMethods(arg, at)
		if required := t.regexesIn(param.Underlying(), identity, at); len(required) > 0 {
			t.link(append(required, t.regexesIn(arg, exportedMethod, at)...)...)
		}
		if container := t.containerOf(param); container != nil {
			t.putInContainer(arg, container, exportedField, at)
		} else if !slices.Contains(plainGenerics, generic.Pkg().Path()) {
			pinAll(t.nodesIn(arg, exportedField, at), "goes to generic code of another module at "+t.where(at))
		}
	}
}

// A treatment is what a well-known function does with the arguments that it takes as interfaces.
type treatment int

const (
	unknownTreatment treatment = iota
	callsMethods               // uses only methods such as MarshalText, which the drop-in has too
	prints                     // formats them as package fmt does
	comparesDeeply             // compares them with each other, or with nil
	comparesByType             // compares them by functions that are registered for their types
	rendersTemplate            // prints them, calls their methods, or passes them to the template's functions
	reflects                   // may look at anything, private fields included
)

var testifyComparison = regexp.MustCompile(`^(Not)?(Equal|Nil|Empty|Len|Same)f?$`)

// isTestify reports whether callee is an assertion of the testify library. Its variadic arguments only
// appear in the message of a failed test.
func isTestify(callee types.Object) bool {
	return callee != nil && callee.Pkg() != nil &&
		slices.Contains([]string{"github.com/stretchr/testify/assert", "github.com/stretchr/testify/require"}, callee.Pkg().Path())
}

func treatmentBy(callee types.Object) treatment {
	function, ok := callee.(*types.Func)
	if !ok || function.Pkg() == nil {
		return unknownTreatment
	}
	switch name := function.Name(); function.Pkg().Path() {
	case "encoding/json", "encoding/xml", "sort", "github.com/BurntSushi/toml", "github.com/pelletier/go-toml/v2",
		"go.yaml.in/yaml/v2", "go.yaml.in/yaml/v3", "gopkg.in/yaml.v2", "gopkg.in/yaml.v3", "sigs.k8s.io/yaml":
		return callsMethods
	case "fmt", "log", "testing":
		if function.Signature().Variadic() && !strings.Contains(strings.ToLower(name), "scan") {
			return prints
		}
	case "text/template", "html/template":
		if strings.HasPrefix(name, "Execute") {
			return rendersTemplate
		}
	case "reflect":
		if name == "DeepEqual" {
			return comparesDeeply
		}
		return reflects
	case goCmp, goCmp + "/cmpopts":
		return comparesByType
	}
	if isTestify(function) && testifyComparison.MatchString(function.Name()) {
		return comparesDeeply
	}
	return unknownTreatment
}

// giveToKnownFunction records a call of a function that has a known [treatment]. args are the types of
// the arguments that it takes as interfaces.
func (t *tracer) giveToKnownFunction(call *ast.CallExpr, function *types.Func, args []types.Type) {
	at := call.Pos()
	var together []*node
	for _, arg := range args {
		switch treatmentBy(function) {
		case prints:
			if nodes := t.nodesIn(arg, exportedField, at); len(nodes) > 0 && (t.regexOf(arg, at) != nil || !t.printsPlainly(call, function)) {
				pinAll(nodes, "may have its fields printed at "+t.where(at))
			}
			if pointer, ok := arg.Underlying().(*types.Pointer); ok && t.regexPointedTo(arg, at) == nil {
				arg = pointer.Elem() // Package fmt follows only the outermost pointer.
			}
			t.pinPrintedValues(arg, at, nil)
		case comparesDeeply:
			together = append(together, t.nodesIn(arg, identity, at)...)
		case comparesByType:
			t.exposures = append(t.exposures, exposure{t.comparedIn(t.pkg), arg, everyField, at})
		case rendersTemplate:
			t.exposures = append(t.exposures, exposure{t.templateData, arg, publicAPI, at})
		case reflects:
			t.pinInspected(t.nodesIn(arg, everyField, at), at)
		}
	}
	t.link(together...)
	mayBeStandard := func(arg types.Type) bool {
		return isInterface(arg) && t.containerOf(arg) == nil && types.AssignableTo(types.NewPointer(t.regexp), arg)
	}
	if slices.ContainsFunc(args, mayBeStandard) {
		t.pinInspected(together, at)
	}
}

// pinPrintedValues pins the regexes that a printed value holds without a pointer. Only the pointer has a
// String method, so package fmt prints their fields. outer has the types that are being visited further out.
func (t *tracer) pinPrintedValues(printed types.Type, at token.Pos, outer []types.Type) {
	if n := t.regexOf(printed, at); n != nil {
		n.pin("may have its fields printed at " + t.where(at))
		return
	}
	switch whole := printed.Underlying().(type) {
	case *types.Struct, *types.Array, *types.Slice, *types.Map:
		if !slices.Contains(outer, printed) {
			for _, part := range partsOf(whole) {
				t.pinPrintedValues(part, at, append(outer, printed))
			}
		}
	}
}

// verb matches a verb of package fmt, with its flags in group 1 and its letter in group 2.
var verb = regexp.MustCompile(`%([^a-zA-Z%]*)([a-zA-Z%])`)

// printsPlainly reports whether a call of a printing function shows no more of a regex than its String,
// its address or the name of its type. All three look the same for the drop-in.
func (t *tracer) printsPlainly(call *ast.CallExpr, function *types.Func) bool {
	if !strings.HasSuffix(function.Name(), "f") {
		return true
	}
	formatIndex := function.Signature().Params().Len() - 2
	if formatIndex < 0 || formatIndex >= len(call.Args) {
		return false
	}
	format := t.info.Types[call.Args[formatIndex]].Value
	if format == nil || format.Kind() != constant.String {
		return false
	}
	args := call.Args[formatIndex+1:]
	for _, match := range verb.FindAllStringSubmatch(constant.StringVal(format), -1) {
		flags, letter := match[1], match[2]
		if letter == "%" || len(args) == 0 {
			continue
		}
		isPlain := strings.Contains("sqxXpTw", letter) || letter == "v" && !strings.Contains(flags, "#")
		if strings.ContainsAny(flags, "[*") || !isPlain && len(t.nodesIn(t.typeOf(args[0]), exportedField, call.Pos())) > 0 {
			return false
		}
		args = args[1:]
	}
	return true
}

// A loan is an argument in a test, where a regex variable is passed to a helper that only searches with
// it. If the helper must keep the standard type, the argument gets a call of Std, so that a test does
// not keep the program's regex from moving.
type loan struct {
	end        token.Pos // of the argument
	arg, param *node
}

// lend records argument i of a call as a [loan] if it is one, and reports whether it is.
func (t *tracer) lend(call *ast.CallExpr, callee types.Object, i int) bool {
	helper, ok := callee.(*types.Func)
	if !ok || !t.file.isTest() || i >= len(call.Args) || i >= helper.Signature().Params().Len() || helper.Signature().Recv() != nil {
		return false
	}
	name, isName := call.Args[i].(*ast.Ident)
	param := helper.Signature().Params().At(i)
	from, to := t.regexPointedTo(t.typeOf(call.Args[i]), call.Pos()), t.regexPointedTo(param.Type(), call.Pos())
	if !isName || from == nil || to == nil || t.file.whyNotEdited() != "" || !t.onlySearches(helper, param) {
		return false
	}
	if variable := t.info.Uses[name]; variable.Parent() != variable.Pkg().Scope() {
		return false
	}
	t.follow(from, to)
	t.file.loans = append(t.file.loans, loan{name.End(), from, to})
	return true
}

// regexPointedTo returns the node for a type if it is *regexp.Regexp, and otherwise nil.
func (t *tracer) regexPointedTo(of types.Type, at token.Pos) *node {
	if pointer, ok := types.Unalias(of).(*types.Pointer); ok {
		return t.regexOf(pointer.Elem(), at)
	}
	return nil
}

// onlySearches reports whether helper is declared in the traced package, and does nothing with its
// parameter param but call methods that leave the regex unchanged.
func (t *tracer) onlySearches(helper *types.Func, param *types.Var) bool {
	for cursor := range t.root.Preorder((*ast.FuncDecl)(nil)) {
		if t.info.Defs[cursor.Node().(*ast.FuncDecl).Name] != helper {
			continue
		}
		for mention := range cursor.Preorder((*ast.Ident)(nil)) {
			if t.info.Uses[mention.Node().(*ast.Ident)] != param {
				continue
			}
			if mention.ParentEdgeKind() != edge.SelectorExpr_X || slices.Contains([]string{"Longest", "UnmarshalText"}, mention.Parent().Node().(*ast.SelectorExpr).Sel.Name) {
				return false
			}
		}
		return true
	}
	return false
}
