package assist

import (
	"go/types"
	"slices"

	"github.com/rulegen/rulegen/frontend/check"
	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/syntax"
)

// A Kind classifies a token, a completion or a symbol. An editor chooses a colour or an icon by it.
type Kind string

// The values of Kind. The page uses them in the names of CSS classes.
const (
	Keyword   Kind = "keyword"
	Comment   Kind = "comment"
	String    Kind = "string"
	Regexp    Kind = "regexp"
	Number    Kind = "number"
	Operator  Kind = "operator"
	Namespace Kind = "namespace"
	Type      Kind = "type"
	Function  Kind = "function"
	Method    Kind = "method"
	Parameter Kind = "parameter"
	Variable  Kind = "variable"
	Constant  Kind = "constant"
	Property  Kind = "property"
	State     Kind = "state"
)

// kinds maps the checker's kinds of object to ours. A kind that is not listed is shown as a
// Variable.
var kinds = map[check.ObjectKind]Kind{
	check.ConstObject: Constant, check.RegexObject: Constant, check.RegexSetObject: Constant, check.ValueObject: Constant, check.ServiceObject: Constant,
	check.TypeObject: Type, check.FlowObject: Type, check.RuleObject: Function, check.RuleSetObject: Function, check.BuiltinObject: Function,
	check.ParameterObject: Parameter, check.FieldObject: Property, check.GroupObject: Property, check.StateObject: State,
}

func kindOf(object *check.Object) Kind {
	switch object := object.Go.(type) {
	case *types.PkgName:
		return Namespace
	case *types.TypeName:
		return Type
	case *types.Const:
		return Constant
	case *types.Func:
		if object.Signature().Recv() != nil {
			return Method
		}
		return Function
	case *types.Var:
		if object.IsField() {
			return Property
		}
	}
	if kind, ok := kinds[object.Kind]; ok {
		return kind
	}
	return Variable
}

// A Colour is the range of one token, with the kind by which to highlight it.
type Colour struct {
	At   diag.Range
	Kind Kind
}

var keywords = syntax.Keywords()

// Colours returns the file's tokens in order, for syntax highlighting. It leaves out punctuation,
// and names that the checker could not resolve.
func (f *File) Colours() (colours []Colour) {
	info, previous := f.pkg.typeInfo(), ""
	for at, class := range syntax.Tokens(f.Source) {
		var kind Kind
		_, isKeyword := slices.BinarySearch(keywords, at.Text())
		switch object := info.Names[at]; {
		case class == syntax.Comment:
			kind = Comment
		case class == syntax.Number:
			kind = Number
		case class == syntax.Text && info.Regexes[at] != nil:
			kind = Regexp
		case class == syntax.Text:
			kind = String
		case class == syntax.Symbol && (syntax.OpOf(at.Text()) != syntax.NoOp || slices.Contains([]string{"=", "!", "?", "..<"}, at.Text())):
			kind = Operator
		case class == syntax.Symbol:
		case object != nil:
			kind = kindOf(object)
		case previous == ".":
			kind = Property
		case isKeyword:
			kind = Keyword
		}
		if kind != "" {
			colours = append(colours, Colour{at, kind})
		}
		previous = at.Text()
	}
	return colours
}
