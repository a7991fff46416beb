package check

import (
	"cmp"
	"go/types"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/syntax"
	"github.com/rulegen/rulegen/ir"
)

// A scope holds the names of one block.
type scope struct {
	outer *scope
	names map[string]*local
	// unseen holds hints for names that a user might expect to work here, but that are not defined.
	unseen map[string]string
}

// A reader builds the expression for one use of a local name, at the position at.
type reader func(at diag.Range) operand

// A local is a name that is defined inside a declaration, such as a parameter or a let.
type local struct {
	name   string
	at     diag.Range
	kind   ObjectKind
	read   reader
	typ    types.Type // nil if it has none, or none yet
	number int        // its position in the order of definition, counted from 1

	capture *capture // set for the name after `matches … as`
	flowVar *ir.Var  // set for a flow's var, the only kind of local that can be assigned
	started *ir.Flow // set for `vars` in a test: the flow that was started last
}

func (l *local) Name() string       { return l.name }
func (d *declaration) Name() string { return d.name() }

// A meaning is what a name stands for: a *local, a *declaration or a [types.Object].
type meaning interface{ Name() string }

func (c *checker) openScope()            { c.scope = &scope{outer: c.scope} }
func (c *checker) restoreScope(s *scope) { c.scope = s }

// define adds a name to the innermost scope.
func (c *checker) define(name *syntax.Name, kind ObjectKind, read reader) *local {
	c.locals++
	defined := &local{name: name.Value, at: name.Range, kind: kind, read: read, number: c.locals}
	if name.Text() == name.Value { // built-in locals such as heard and said have no declaration
		c.noteName(name.Range, defined)
	}
	if name.Value == "_" {
		return defined
	}
	if other := c.scope.names[name.Value]; other != nil {
		c.errorf(name.Range, "%s is declared twice", name.Value).Notef(other.at, "it is also declared here")
	}
	if c.scope.names == nil {
		c.scope.names = map[string]*local{}
	}
	c.scope.names[name.Value] = defined
	return defined
}

func (c *checker) defineVar(name *syntax.Name, kind ObjectKind, v *ir.Var) *local {
	defined := c.define(name, kind, c.varReader(v, nil))
	defined.typ = v.Type
	return defined
}

// varReader returns a reader for the variable v, whose value counts as the named type unit. If the
// type of v had an error, the reader returns invalid.
func (c *checker) varReader(v *ir.Var, unit types.Type) reader {
	return func(at diag.Range) operand {
		if v.Type == nil {
			return invalid
		}
		return c.ref(at, v).in(unit)
	}
}

// explainUnknown sets the hint to show if name is used in the current scope without being defined.
func (c *checker) explainUnknown(name, hint string) {
	if c.scope.unseen == nil {
		c.scope.unseen = map[string]string{}
	}
	c.scope.unseen[name] = hint
}

func (c *checker) localNamed(name string) *local {
	for s := c.scope; s != nil; s = s.outer {
		if found := s.names[name]; found != nil && !c.comesLater(found) {
			return found
		}
	}
	return nil
}

// lookup returns what name means here, or nil if it is a built-in or unknown.
func (c *checker) lookup(name string) meaning {
	if found := c.localNamed(name); found != nil {
		return found
	}
	return c.lookupGlobal(name)
}

func (c *checker) lookupGlobal(name string) meaning {
	if imported := c.file.imports[name]; imported != nil {
		return imported.name
	}
	if d := cmp.Or(c.variants[variantKey{name, c.file.checked.Constraint}], c.declared[name]); d != nil {
		return d
	}
	if object := c.pkg.Scope().Lookup(name); object != nil && c.visible(object) && !isStubName(name) {
		return object
	}
	for _, imported := range c.file.dotImports {
		if object := imported.name.Imported().Scope().Lookup(name); object != nil && object.Exported() {
			imported.used = true
			return object
		}
	}
	return nil
}

func (c *checker) isDefined(name string) bool { return c.lookup(name) != nil }

// visible reports whether the code being checked can use object. An object of a _test.go file is
// visible only to tests.
func (c *checker) visible(object types.Object) bool { return c.inTest || !c.loaded.InTestFile(object) }

// canName reports whether Go code in this package can refer to object by name.
func (c *checker) canName(object types.Object) bool {
	return object.Exported() || object.Pkg() == c.pkg || object.Pkg() == nil
}

func (c *checker) onlyInTests(name *syntax.Name) {
	c.errorf(name.Range, "%s is declared in a _test.go file, so only tests can use it", name.Value)
}

const (
	averageHint  = "write sum(list) / len(list)"
	partHint     = "write s[a..<b], which counts characters from 0 and leaves b out"
	replaceHint  = "write replace(s, old, new), which replaces every occurrence"
	padLeftHint  = `write padLeft(s, n, "0")`
	padRightHint = `write padRight(s, n, " ")`
)

// foreignWords maps words of other languages to a hint on what to write in rules.
var foreignWords = map[string]string{
	"null": "write nil", "none": "write nil", "undefined": "write nil",
	"true": "write true", "false": "write false", "nil": "write nil",
	"now": "rules read no clock; pass the time in as a parameter", "today": "rules read no clock; pass the time in as a parameter",
	"length": "write len(…)", "size": "write len(…)", "str": "write string(…)",
	"contains": `write text contains "x"`, "startswith": `write text startsWith "x"`, "endswith": `write text endsWith "x"`,
	"matches": "write text matches `pattern`",
	"avg":     averageHint, "average": averageHint, "mean": averageHint,
	"sqrt": "write x ** 0.5", "pow": "write x ** y", "mod": "write x % y",
	"has": `write "key" in m, or x != nil`, "timestamp": `write time("2026-01-31T09:00:00Z")`, "duration": "write it bare, as in 1h30m",
	"datediff": "write days(a, b), months(a, b) or years(a, b)", "addyears": "write addMonths(d, 12 * n)", "throw": `write fail("text")`,
	"roundup": "write ceil(x, 2), which takes a negative number towards zero", "rounddown": "write floor(x, 2), which takes a negative number away from zero",
	"if": choiceHint, "iif": choiceHint, "ifs": choiceHint, "coalesce": "write a ?? b", "ifnull": "write a ?? b",
	"pmt":     "write amount * rate / (1 - (1 + rate) ** -periods), for a rate above 0",
	"tolower": "write lower(…)", "toupper": "write upper(…)",
	"substring": partHint, "substr": partHint, "mid": partHint, "charat": "write s[i..i]",
	"replace": replaceHint, "replaceall": replaceHint, "substitute": replaceHint, "split": `write split(s, ",")`, "textsplit": `write split(s, ",")`,
	"padleft": padLeftHint, "padstart": padLeftHint, "lpad": padLeftHint, "zfill": padLeftHint, "padright": padRightHint, "padend": padRightHint, "rpad": padRightHint,
}

const choiceHint = "write condition ? a : b"

// commonPackages are those whose import a user most often forgets.
var commonPackages = []string{"bytes", "cmp", "errors", "fmt", "maps", "math", "path", "slices", "strconv", "strings", "unicode"}

func (c *checker) unknownName(name *syntax.Name) {
	if object := c.pkg.Scope().Lookup(name.Value); object != nil && !c.visible(object) {
		c.onlyInTests(name)
		return
	}
	d := c.errorf(name.Range, "unknown name %s", name.Value)
	for s := c.scope; s != nil; s = s.outer {
		if hint, ok := s.unseen[name.Value]; ok {
			d.Hintf("%s", hint)
			return
		}
	}
	if hint, ok := foreignWords[strings.ToLower(name.Value)]; ok {
		d.Hintf("%s", hint)
		if word := strings.TrimPrefix(hint, "write "); syntax.IsReserved(word) {
			d.Replace(word)
		}
	} else if hint := listHint(name.Value, "xs"); hint != "" && strings.HasPrefix(name.Source.Text[name.End:], "(") {
		d.Hintf("%s", hint)
	} else if slices.Contains(commonPackages, name.Value) {
		d.Hintf("to use the Go package, put import %q at the top of the file", name.Value).Fix = c.importFix(name.Value)
	} else if owner := c.parameterWithMember(name.Value); owner != "" {
		d.Hintf("did you mean %s.%s?", owner, name.Value).Replace(owner + "." + name.Value)
	} else {
		if t := c.expected[name]; ir.KindOf(t) == ir.KindString {
			d.Hintf("if it is text, put it in quotes: %q", name.Value).Replace(strconv.Quote(name.Value))
		} else {
			c.hintAtConstants(d, t)
		}
		c.suggest(d, name.Value, c.namesInScope)
	}
}

// expectAt records that e, or each element of the list e, should have the type t. If e turns out to
// be an unknown name, the error can then suggest constants of that type.
func (c *checker) expectAt(e syntax.Expr, t types.Type) {
	c.noteWanted(e, t)
	switch e := e.(type) {
	case *syntax.Name:
		if !c.isDefined(e.Value) {
			c.expected[e] = ir.BehindPointer(t)
		}
	case *syntax.List:
		if isList(ir.KindOf(t)) {
			t = ir.Elem(t)
		}
		for _, element := range e.Elems {
			c.expectAt(element, t)
		}
	}
}

// hintAtConstants adds a hint that lists the Go constants of the named type t. It returns false,
// and adds nothing, if t has none.
func (c *checker) hintAtConstants(d *diag.Diagnostic, t types.Type) bool {
	c.suggestions++
	if c.suggestions > maxSuggestions || t == nil || namedScalar(t) == nil {
		return false
	}
	pkg := types.Unalias(t).(*types.Named).Obj().Pkg()
	var names []string
	for _, name := range pkg.Scope().Names() {
		if object, ok := pkg.Scope().Lookup(name).(*types.Const); ok && types.Identical(object.Type(), t) && c.canName(object) && c.visible(object) {
			if pkg != c.pkg {
				name = pkg.Name() + "." + name
			}
			names = append(names, name)
		}
	}
	const shown = 12
	if len(names) > shown {
		names = append(names[:shown], "…")
	}
	if names != nil {
		d.Hintf("the named values of %s are: %s", c.typeName(t), strings.Join(names, ", "))
	}
	return names != nil
}

// parameterWithMember returns the name of a parameter that has a field or method of this name, or "".
func (c *checker) parameterWithMember(name string) string {
	if c.declaration == nil || c.declaration.callable == nil {
		return ""
	}
	for _, param := range c.declaration.callable.Sig().Params {
		if param.Type != nil && c.hasMember(param.Type, name) {
			return param.Name
		}
	}
	return ""
}

// maxSuggestions limits how many errors get a spelling suggestion. Each suggestion scans all names,
// so a file with many mistakes would otherwise take quadratic time.
const maxSuggestions = 100

func (c *checker) suggest(d *diag.Diagnostic, name string, candidates func() []string) {
	c.suggestions++
	if c.suggestions <= maxSuggestions {
		d.Suggest(name, candidates())
	}
}

func (c *checker) namesInScope() []string {
	var names []string
	for _, entry := range ir.Builtins {
		if !entry.Unnamed {
			names = append(names, string(entry.Name))
		}
	}
	for s := c.scope; s != nil; s = s.outer {
		names = slices.AppendSeq(names, maps.Keys(s.names))
	}
	names = slices.AppendSeq(names, maps.Keys(c.file.imports))
	names = slices.AppendSeq(names, maps.Keys(c.declared))
	for _, name := range c.loaded.Types.Scope().Names() {
		switch c.lookupGlobal(name).(type) {
		case *types.Const, *types.Var, *types.Func:
			names = append(names, name)
		}
	}
	return names
}
