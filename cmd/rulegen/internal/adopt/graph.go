package adopt

import (
	"go/token"
	"go/types"
	"maps"
	"slices"

	"golang.org/x/tools/go/types/typeutil"
)

// A node stands for regexes that must all have the same type. Most nodes belong to one use of package
// regexp. A container node stands for whatever regexes are put in an interface type or a type parameter
// that the module declares.
//
// A pinned node must keep the standard type.
type node struct {
	followers []*node // the nodes that are pinned if this one is
	// reason says why the node itself is pinned, and completes a sentence that starts with "it".
	reason   string
	public   bool  // the reason is the module's public API
	pinnedBy *node // set by spreadPins: a pinned node from which this one is reached, or nil
	kind     nodeKind
	held     []types.Type // for a container or contents node, the types of the values that are put in it
}

type nodeKind int

const (
	regexNode nodeKind = iota
	interfaceNode
	typeParameterNode
	contentsNode // see [graph.contentsOf]
)

// pin pins n, unless the reason is empty. The first reason is kept.
func (n *node) pin(reason string) {
	if n.reason == "" {
		n.reason = reason
	}
}

func pinAll(nodes []*node, reason string) {
	for _, n := range nodes {
		n.pin(reason)
	}
}

// A graph records which regexes of a module must have the same type, and which must keep the standard one.
type graph struct {
	*module
	standard *types.Package // package regexp
	regexp   *types.Named   // its type Regexp

	labels           map[*types.Alias]*node
	labelledPackages map[string]*types.Package // see [graph.newLabelledPackage]
	own              map[*types.Package]bool   // the checked packages of the module
	containers       map[token.Pos]*node       // by the position of the interface's or type parameter's name
	contents         map[contentsKey]*node     // see [graph.contentsOf]
	copies           *node                     // the receivers and results of all calls of Regexp.Copy
	templateData     *node                     // the regexes that templates can reach, and so pass to methods and functions
	compared         map[string]*node          // see [graph.comparedIn]
	inAny            *node                     // holds the types of the values that are put in an interface without methods
	declared         map[string]declaration    // see [tracer.linkVariants]
	exposures        []exposure
	methodSets       typeutil.MethodSetCache
	linknamed        map[string]token.Pos // the symbols that go:linkname comments refer to, each with the position of a comment
	leaders          []*node              // the nodes that have followers

	// A type assertion can match a method with an interface anywhere. So if an interface has a method
	// of some name, the regexes in the signatures of all methods of that name are linked.
	methods          map[string][]*node // the nodes in the signatures, by the name of the method
	interfaceMethods map[string]bool
}

func newGraph(m *module, standard *types.Package) *graph {
	g := &graph{
		module: m, standard: standard, regexp: standard.Scope().Lookup("Regexp").Type().(*types.Named),
		labels: map[*types.Alias]*node{}, labelledPackages: map[string]*types.Package{}, own: map[*types.Package]bool{},
		containers: map[token.Pos]*node{}, contents: map[contentsKey]*node{}, copies: &node{}, templateData: &node{},
		linknamed: map[string]token.Pos{}, interfaceMethods: map[string]bool{}, compared: map[string]*node{},
		inAny: &node{kind: contentsNode}, declared: map[string]declaration{},
	}
	g.methods = map[string][]*node{"Copy": {g.copies}}
	g.adaptRegexpType()
	return g
}

// follow records that the followers are pinned if leader is.
func (g *graph) follow(leader *node, followers ...*node) {
	if len(leader.followers) == 0 && len(followers) > 0 {
		g.leaders = append(g.leaders, leader)
	}
	leader.followers = append(leader.followers, followers...)
}

// link records that either all the nodes are pinned, or none.
func (g *graph) link(nodes ...*node) {
	for _, n := range nodes {
		if n != nodes[0] {
			g.follow(nodes[0], n)
			g.follow(n, nodes[0])
		}
	}
}

// spreadPins sets pinnedBy on every node that a pinned node leads to. It starts with the pins that are
// not due to the public API, so a node is blamed on that API only if nothing else holds it back.
func (g *graph) spreadPins() {
	for _, name := range slices.Sorted(maps.Keys(g.interfaceMethods)) {
		g.link(g.methods[name]...)
	}
	for pkg := range g.own {
		g.pinLinknamed(pkg)
	}
	g.linkExposures()
	all := g.leaders
	for _, f := range g.files() {
		for _, u := range f.uses {
			all = append(all, u.node)
		}
	}
	for _, public := range []bool{false, true} {
		var queue []*node
		reach := func(n, pinnedBy *node) {
			if n.pinnedBy == nil {
				n.pinnedBy, queue = pinnedBy, append(queue, n)
			}
		}
		for _, n := range all {
			if n.reason != "" && n.public == public {
				reach(n, n)
			}
		}
		for i := 0; i < len(queue); i++ {
			for _, n := range queue[i].followers {
				reach(n, queue[i].pinnedBy)
			}
		}
	}
}

// regexOf returns the node for t if t is regexp.Regexp, and otherwise nil. Without a label the type comes
// from outside the module, and the result is a new pinned node whose reason names the position at.
func (g *graph) regexOf(t types.Type, at token.Pos) *node {
	for alias, ok := t.(*types.Alias); ok; alias, ok = t.(*types.Alias) {
		if n := g.labels[alias]; n != nil {
			return n
		}
		t = alias.Rhs()
	}
	if t == g.regexp {
		return &node{reason: "goes to or comes from another module at " + g.where(at)}
	}
	return nil
}

// containerOf returns the container node for t, or nil if t is neither a type parameter nor a named
// interface with methods, or is declared in another module.
func (g *graph) containerOf(t types.Type) *node {
	var name *types.TypeName
	kind := interfaceNode
	switch t := types.Unalias(t).(type) {
	case *types.TypeParam:
		name, kind = t.Obj(), typeParameterNode
	case *types.Named:
		if methods, ok := t.Underlying().(*types.Interface); ok && methods.NumMethods() > 0 {
			name = t.Obj()
		}
	}
	if name == nil || !g.own[name.Pkg()] {
		return nil
	}
	if g.containers[name.Pos()] == nil {
		g.containers[name.Pos()] = &node{kind: kind}
	}
	return g.containers[name.Pos()]
}

type contentsKey struct {
	typeName string
	private  bool
}

// contentsOf returns the node for the regexes in the fields of the values that an interface type holds. Those
// are pinned only if the interface itself goes on to reflection. The private fields count if reach is
// everyField. The result is nil unless t is an interface with methods and reach includes fields.
func (g *graph) contentsOf(t types.Type, reach depth) *node {
	if reach < exportedField || !isInterface(t) || t.Underlying().(*types.Interface).NumMethods() == 0 {
		return nil
	}
	key := contentsKey{private: reach == everyField} // Interfaces without a name share a node.
	if named, ok := types.Unalias(t).(*types.Named); ok {
		key.typeName = named.Origin().String()
	}
	if g.contents[key] == nil {
		g.contents[key] = &node{kind: contentsNode}
	}
	return g.contents[key]
}

// A depth says how far [graph.nodesIn] looks into the module's named types.
type depth int

const (
	identity       depth = iota // only type arguments: the parts that decide whether two types are identical
	exportedMethod              // also the signatures of exported methods, and underlying types other than structs
	exportedField               // as exportedMethod, and exported fields
	everyField                  // as exportedField, and private fields, which reflection sees
	publicAPI                   // as exportedField, and the members of the types in signatures: all that another package can name
)

// nodesIn returns the nodes that are part of t. at is the position of the code that is being traced.
func (g *graph) nodesIn(t types.Type, reach depth, at token.Pos) []*node {
	if _, isBasic := t.(*types.Basic); isBasic || t == nil {
		return nil
	}
	w := typeWalk{graph: g, reach: reach, at: at, seen: map[types.Type]bool{}}
	w.visit(t)
	return w.found
}

// regexesIn is [graph.nodesIn] without the container and contents nodes.
func (g *graph) regexesIn(t types.Type, reach depth, at token.Pos) []*node {
	return slices.DeleteFunc(g.nodesIn(t, reach, at), func(n *node) bool { return n.kind != regexNode })
}

// A typeWalk is the state of one call of [graph.nodesIn].
type typeWalk struct {
	*graph
	reach depth
	at    token.Pos
	seen  map[types.Type]bool
	found []*node
	// leaves, if set, is called with each type whose values the walk does not look into: a named type of
	// another module, or an interface without methods.
	leaves func(types.Type)
}

func (w *typeWalk) visit(t types.Type) {
	if w.seen[t] {
		return
	}
	w.seen[t] = true
	if n := w.regexOf(t, w.at); n != nil {
		w.found = append(w.found, n)
		return
	}
	if n := w.containerOf(t); n != nil {
		w.found = append(w.found, n)
	}
	if n := w.contentsOf(t, w.reach); n != nil {
		w.found = append(w.found, n)
	}
	t = types.Unalias(t)
	for _, part := range partsOf(t) {
		w.visit(part)
	}
	if named, ok := t.(*types.Named); ok && w.reach > identity && w.own[named.Obj().Pkg()] {
		w.visitMembers(named.Origin())
	} else if w.leaves != nil && (ok || isEmptyInterface(t)) {
		w.leaves(t)
	}
}

func (w *typeWalk) visitMembers(named *types.Named) {
	for method := range named.Methods() {
		if method.Exported() && w.reach == publicAPI {
			w.visit(method.Type())
		} else if method.Exported() {
			w.found = append(w.found, w.nodesIn(method.Type(), identity, w.at)...)
		}
	}
	w.visitFields(named)
}

// visitFields visits the fields of named that are within reach, or its underlying type if that is no struct.
func (w *typeWalk) visitFields(named *types.Named) {
	if methods, ok := named.Underlying().(*types.Interface); ok && methods.IsMethodSet() && !methods.Empty() {
		// Visiting the underlying type would add the contents of all interfaces without a name.
		for method := range methods.Methods() {
			w.visit(method.Type())
		}
		return
	}
	fields, isStruct := named.Underlying().(*types.Struct)
	if !isStruct {
		w.visit(named.Underlying())
		return
	}
	for field := range fields.Fields() {
		if field.Embedded() || w.reach >= exportedField && field.Exported() || w.reach == everyField {
			w.visit(field.Type())
		}
	}
}

// partsOf returns the types that t is directly made of. For a named type those are its type arguments.
func partsOf(t types.Type) (parts []types.Type) {
	switch t := t.(type) {
	case *types.Named:
		return slices.Collect(t.TypeArgs().Types())
	case *types.Map:
		return []types.Type{t.Key(), t.Elem()}
	case interface{ Elem() types.Type }:
		return []types.Type{t.Elem()}
	case *types.Signature:
		return []types.Type{t.Params(), t.Results()}
	case *types.Tuple:
		for v := range t.Variables() {
			parts = append(parts, v.Type())
		}
	case *types.Struct:
		for field := range t.Fields() {
			parts = append(parts, field.Type())
		}
	case *types.Interface:
		for method := range t.Methods() {
			parts = append(parts, method.Type())
		}
		for embedded := range t.EmbeddedTypes() {
			parts = append(parts, embedded.Underlying())
		}
	case *types.Union:
		for term := range t.Terms() {
			parts = append(parts, term.Type())
		}
	}
	return parts
}

// unify links the regexes in a with those at the same places in b, for two types that must stay
// identical, assignable or convertible. If the types differ in shape, it pins the regexes in both.
func (g *graph) unify(a, b types.Type, at token.Pos) { g.unifyParts(a, b, at, nil) }

// unifyParts implements [graph.unify]. outer has the named types that are being compared further out,
// which ends the recursion for a recursive type.
func (g *graph) unifyParts(a, b types.Type, at token.Pos, outer []types.Type) {
	if a == b {
		return
	}
	first, second := g.regexOf(a, at), g.regexOf(b, at)
	if first != nil && second != nil {
		g.link(first, second)
		return
	}
	labelled := []types.Type{a, b}
	a, b = types.Unalias(a), types.Unalias(b)
	if isTypeParameter(a) || isTypeParameter(b) {
		g.link(append(g.regexesIn(a.Underlying(), identity, at), g.regexesIn(b.Underlying(), identity, at)...)...)
		return
	}
	partsA, partsB := partsOf(a), partsOf(b)
	namedA, _ := a.(*types.Named)
	namedB, _ := b.(*types.Named)
	if namedA == nil || namedB == nil || namedA.Obj() != namedB.Obj() {
		if namedA != nil && slices.Contains(outer, a) {
			return
		}
		partsA, partsB, outer = partsOf(a.Underlying()), partsOf(b.Underlying()), append(outer, a)
	}
	if first != nil || second != nil {
		// A regex that meets an unrelated struct is a compile error, so this build is already broken.
		if types.Identical(a.Underlying(), b.Underlying()) || a.Underlying() == invalid || b.Underlying() == invalid {
			g.pinUntraceable(at, labelled...)
		}
		return
	}
	if len(partsA) != len(partsB) {
		g.pinUntraceable(at, labelled...)
		return
	}
	for i := range partsA {
		g.unifyParts(partsA[i], partsB[i], at, outer)
	}
}

// pinUntraceable pins the regexes in the types of values that the code at a position converts unsafely,
// or uses together with a value of unknown type.
func (g *graph) pinUntraceable(at token.Pos, of ...types.Type) {
	for _, t := range of {
		g.pinUnfollowed(g.nodesIn(t, exportedField, at), at)
	}
}

func (g *graph) pinUnfollowed(nodes []*node, at token.Pos) {
	if len(nodes) > 0 {
		pinAll(nodes, "is used in a way that adopt cannot follow at "+g.where(at))
	}
}

func isTypeParameter(t types.Type) bool {
	_, ok := types.Unalias(t).(*types.TypeParam)
	return ok
}
