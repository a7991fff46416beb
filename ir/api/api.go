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

// A declaration is one that is generated. Its stub declares it, as $self, without bodies. $name, $params, $result
// and $fields are those of the Outline, $stub starts a name that only stubs have, and $time names one of [Imports].
type declaration struct{ name, stub string }

// declarations lists what users get for o.
func (o Outline) declarations() (list []declaration) {
	add := func(name, stub string) { list = append(list, declaration{name, stub}) }
	switch o.Keyword {
	case "regex":
		add(o.Name, "var $self $stub_$name; type $stub_$name struct{ $stubRegex }")
		if len(o.Fields) > 0 || o.Unchecked {
			add(GroupsName(o.Name), "type $self struct{ $fields }; func ($stub_$name) Parse(s string) ($self, bool)")
		}
	case "regexset":
		add(o.Name, "var $self $stubSet")
	case "record":
		add(o.Name, "type $self struct{ $fields }; func (*$self) UnmarshalJSON([]byte) error")
	case "enum":
		add(o.Name, "type $self string; func ($self) "+ir.EnumMethod+"(); func (*$self) UnmarshalText([]byte) error")
		for i, name := range ir.EnumNames(o.Name, o.Values) {
			add(name, "const $self $name = "+strings.ReplaceAll(strconv.Quote(o.Values[i]), "$", `\x24`))
		}
	case "rule":
		add(o.Name, "func $self($params) ($result, error)")
	case "ruleset":
		add(o.Name, "func $self($params) ($result, error)")
		add(ExplainName(o.Name), "func $self($params) ($result, []$stubUnknown, error)")
	case "flow":
		add(o.Name, "type $self struct{ _ int }\n"+flowMethodStubs())
		add(NewName(o.Name), "func $self($params) *$name")
		if !o.NameTaken {
			add(VariablesName(o.Name), "type $self struct{ _ int }; func (*$name) Variables() $self")
		}
	}
	return list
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

// Names returns the package-level names that users get for o.
func (o Outline) Names() (names []string) {
	for _, d := range o.declarations() {
		names = append(names, d.name)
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
	for _, d := range o.declarations() {
		source += expand(d.stub, "$self", d.name, "$name", o.Name, "$params", o.Params, "$result", o.Result, "$fields", fields.String())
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
