// Package api describes the Go declarations that users get for each declaration of a .rules file.
// It is the one source of their names and signatures, for the loader, the checker and the code
// generator.
//
// A user's Go code may call generated code that does not exist yet. To type-check such a package,
// the checker adds stubs: declarations with the right names and types, but no bodies.
package api

import (
	"go/token"
	"strconv"
	"strings"

	"github.com/rulegen/rulegen/ir"
)

// A Kind is the kind of declaration that an [Outline] describes.
type Kind int

// The kinds of declaration.
const (
	Const Kind = iota // generates no Go
	Regex
	RegexSet
	Record
	Enum
	Rule
	RuleSet
	Flow
	Service
)

// An Outline has the parts of a declaration that determine its Go API. Types are written as Go
// source.
type Outline struct {
	Kind           Kind
	Name           string
	Params, Result string
	Fields         []Field  // the named groups of a regex, or the fields of a record type
	Values         []string // of a `type … in […]`
	Traced         bool     // of a rule or rule set
	// Unchecked says that Fields is not known yet. The outline then includes every name that might
	// be generated.
	Unchecked bool
	// NameTaken says that the user's Go code already declares the [VariablesName] of this flow, so
	// that type is not generated.
	NameTaken bool
}

// A Field is a field of a generated struct.
type Field struct{ Name, Type, Tag string }

// A declaration is one generated package-level name, with a template for its stub. In the template,
// $self is that name. $name, $params, $result and $fields come from the Outline. $stub is
// [StubPrefix], and $time or the like is a package in [Imports].
type declaration struct{ name, stub string }

// declarations returns each package-level Go name that is generated for o, with the template of its
// stub. A rule set, for example, has its own function and its Explain function.
func (o Outline) declarations() (list []declaration) {
	add := func(name, stub string) { list = append(list, declaration{name, stub}) }
	switch o.Kind {
	case Regex:
		add(o.Name, "var $self $stub_$name; type $stub_$name struct{ $stubRegex }")
		if len(o.Fields) > 0 || o.Unchecked {
			add(GroupsName(o.Name), "type $self struct{ $fields }; func ($stub_$name) Parse(s string) ($self, bool)")
		}
	case RegexSet:
		add(o.Name, "var $self $stubSet")
	case Record:
		add(o.Name, "type $self struct{ $fields }; func (*$self) UnmarshalJSON([]byte) error")
	case Enum:
		add(o.Name, "type $self string; func ($self) "+ir.EnumMethod+"(); func (*$self) UnmarshalText([]byte) error")
		for i, name := range ir.EnumNames(o.Name, o.Values) {
			add(name, "const $self $name = "+strings.ReplaceAll(strconv.Quote(o.Values[i]), "$", `\x24`))
		}
	case Rule:
		add(o.Name, "func $self($params) ($result, error)")
	case RuleSet:
		add(o.Name, "func $self($params) ($result, error)")
		add(ExplainName(o.Name), "func $self($params) ($result, []$stubUnknown, error)")
	case Flow:
		add(o.Name, "type $self struct{ _ int }\n"+flowMethodStubs())
		add(NewName(o.Name), "func $self($params) *$name")
		if !o.NameTaken {
			add(VariablesName(o.Name), "type $self struct{ _ int }; func (*$name) Variables() $self")
		}
	case Service:
		add(o.Name, "var $self $stubUnknown")
	}
	if o.Traced {
		add(TraceName(o.Name), "func $self($params) ($result, $stubUnknown, error)")
	}
	return list
}

// GroupsName names the struct that a regex's Parse returns.
func GroupsName(regex string) string { return regex + "Groups" }

// ExplainName names the variant of a rule set that also lists the rules that fired.
func ExplainName(set string) string { return prefixed("explain", set) }

// TraceName names the function that is generated for a `traced` rule or rule set.
func TraceName(rule string) string { return prefixed("trace", rule) }

// NewName names the constructor of a flow.
func NewName(flow string) string { return prefixed("new", flow) }

// VariablesName names the struct that a flow's Variables returns.
func VariablesName(flow string) string { return flow + "Variables" }

// prefixed joins prefix and name in camel case, and exports the result only if name is exported.
// With the prefix "explain", screen gives explainScreen and Screen gives ExplainScreen.
func prefixed(prefix, name string) string {
	if token.IsExported(name) {
		prefix = ir.Capitalized(prefix)
	}
	return prefix + ir.Capitalized(name)
}

// Names returns the package-level Go names of the API that is generated for o, such as Screen and
// ExplainScreen for a rule set.
func (o Outline) Names() (names []string) {
	for _, d := range o.declarations() {
		names = append(names, d.name)
	}
	return names
}

// StubPrefix starts the names that only stubs have.
const StubPrefix = "_rulegenStub"

// Imports are the packages that stubs use. Each is imported under its name with StubPrefix in
// front.
var Imports = []string{"context", "io", "iter", "time"}

// Stubs returns Go source that declares the API that is generated for o, with functions that have
// no bodies.
func (o Outline) Stubs() (source string) {
	var fields strings.Builder
	for _, field := range o.Fields {
		fields.WriteString(field.Name + " " + field.Type + " " + strconv.Quote(field.Tag) + ";")
	}
	for _, d := range o.declarations() {
		source += expand(d.stub, "$self", d.name, "$name", o.Name, "$params", o.Params, "$result", o.Result, "$fields", fields.String())
	}
	return source
}

// SharedStubs returns Go source for the placeholder regex and regex set types that [Outline.Stubs]
// refers to. A package must include it once.
func SharedStubs() string {
	return expand("type $stubRegex struct{}\n" + methodStubs("$stubRegex", regexMethods) +
		"type $stubSet struct{}; type $stubMatch struct{ Pattern, Start, End int }\n" +
		"type $stubStreamMatch struct{ Pattern int; Start, End, Line int64; Text string }\n" + methodStubs("$stubSet", setMethods))
}

func expand(template string, pairs ...string) string {
	return strings.NewReplacer(append(pairs, "$stub", StubPrefix, "$", StubPrefix)...).Replace(template) + "\n"
}
