// Package api describes the Go declarations that users get for each declaration of a .rules file.
// Whatever needs their names or signatures reads them here: the loader, the checker's stubs and
// its search for collisions, adopt, and the stages that write the real thing.
package api

import (
	"go/token"
	"strconv"
	"strings"

	"github.com/rulegen/rulegen/ir"
)

// An Outline is as much of a declaration as its API depends on. Types are written as in Go.
type Outline struct {
	Keyword, Name  string
	Params, Result string
	Fields         []Field  // a regex's named groups, or those of a record
	Values         []string // of a `type … in […]`
	// Unchecked says that the Fields are not known yet, so that all which may be generated counts.
	Unchecked bool
	// NameTaken says that the user has declared the [VariablesName] of a flow, as the first release allowed.
	NameTaken bool
}

// A Field is one of a generated struct.
type Field struct{ Name, Type, Tag string }

// An entry describes Go declarations that are generated for each use of a keyword.
type entry struct {
	keyword string
	names   func(Outline) []string
	// stub declares one of the names, as $self, without bodies. $name, $params, $result and $fields
	// are those of the Outline, $value is one of its Values, $stub starts a name that only stubs have, and $time names one of [Imports].
	stub string
}

var entries = []entry{
	{"regex", own, "var $self $stub_$name; type $stub_$name struct{ $stubRegex }"},
	{"regex", ifFields(derived(GroupsName)), "type $self struct{ $fields }; func ($stub_$name) Parse(s string) ($self, bool)"},
	{"regexset", own, "var $self $stubSet"},
	{"record", own, "type $self struct{ $fields }; func (*$self) UnmarshalJSON([]byte) error"},
	{"enum", own, "type $self string; func ($self) " + ir.EnumMethod + "(); func (*$self) UnmarshalText([]byte) error"},
	{"enum", func(o Outline) []string { return ir.EnumNames(o.Name, o.Values) }, "const $self $name = $value"},
	{"rule", own, "func $self($params) ($result, error)"},
	{"ruleset", own, "func $self($params) ($result, error)"},
	{"ruleset", derived(ExplainName), "func $self($params) ($result, []$stubUnknown, error)"},
	{"flow", own, "type $self struct{ _ int }\n" + flowMethodStubs()},
	{"flow", derived(NewName), "func $self($params) *$name"},
	{"flow", unlessTaken(derived(VariablesName)), "type $self struct{ _ int }; func (*$name) Variables() $self"},
}

// GroupsName names the struct that a regex's Parse returns.
func GroupsName(regex string) string { return regex + "Groups" }

// ExplainName names the variant of a rule set that also lists the rules that fired.
func ExplainName(set string) string { return prefixed("explain", set) }

// NewName names the constructor of a flow.
func NewName(flow string) string { return prefixed("new", flow) }

// VariablesName names the struct that a flow's Variables returns.
func VariablesName(flow string) string { return flow + "Variables" }

// prefixed derives a name that is exported if name is: screen gives explainScreen.
func prefixed(prefix, name string) string {
	if token.IsExported(name) {
		prefix = ir.Capitalized(prefix)
	}
	return prefix + ir.Capitalized(name)
}

func own(o Outline) []string { return []string{o.Name} }

func derived(name func(string) string) func(Outline) []string {
	return func(o Outline) []string { return []string{name(o.Name)} }
}

func ifFields(names func(Outline) []string) func(Outline) []string {
	return func(o Outline) []string {
		if len(o.Fields) == 0 && !o.Unchecked {
			return nil
		}
		return names(o)
	}
}

func unlessTaken(names func(Outline) []string) func(Outline) []string {
	return func(o Outline) []string {
		if o.NameTaken {
			return nil
		}
		return names(o)
	}
}

// Names returns the package-level names that users get for o.
func (o Outline) Names() (names []string) {
	for _, e := range entries {
		if e.keyword == o.Keyword {
			names = append(names, e.names(o)...)
		}
	}
	return names
}

// StubPrefix starts the names that only stubs have.
const StubPrefix = "_rulegenStub"

// Imports are the packages that stubs mention, each as StubPrefix and its name.
var Imports = []string{"context", "iter", "time"}

// Stubs returns Go source that declares, without bodies, what users get for o.
func (o Outline) Stubs() (source string) {
	var fields strings.Builder
	for _, field := range o.Fields {
		fields.WriteString(field.Name + " " + field.Type + " " + strconv.Quote(field.Tag) + ";")
	}
	for _, e := range entries {
		if e.keyword == o.Keyword {
			for i, name := range e.names(o) {
				value := ""
				if o.Values != nil {
					value = strconv.Quote(o.Values[i])
				}
				source += expand(e.stub, "$value", value, "$self", name, "$name", o.Name, "$params", o.Params, "$result", o.Result, "$fields", fields.String())
			}
		}
	}
	return source
}

// SharedStubs returns the Go source that the stubs of a package need once.
func SharedStubs() string {
	return expand("type $stubRegex struct{}\n" + methodStubs("$stubRegex", regexMethods) +
		"type $stubSet struct{}; type $stubMatch struct{ Pattern, Start, End int }\n" + methodStubs("$stubSet", setMethods))
}

func expand(template string, pairs ...string) string {
	return strings.NewReplacer(append(pairs, "$stub", StubPrefix, "$", StubPrefix)...).Replace(template) + "\n"
}
