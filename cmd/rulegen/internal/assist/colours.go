package assist

import (
	"go/types"
	"slices"

	"github.com/rulegen/rulegen/frontend/check"
	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/syntax"
)

// A Kind is what a token, a completion or a symbol is, as far as an editor shows that.
type Kind string

// The kinds.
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

// kinds has those of [check.Object.Kind] that are no Variable.
var kinds = map[string]Kind{
	"a constant": Constant, "a regex": Constant, "a regex set": Constant, "a value": Constant,
	"a type": Type, "a flow": Type, "a rule": Function, "a rule set": Function, "a built-in function": Function,
	"a parameter": Parameter, "a field": Property, "a group": Property, "a state": State,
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

// A Colour says what a token is.
type Colour struct {
	At   diag.Range
	Kind Kind
}

var keywords = syntax.Keywords()

// Colours returns the tokens in order, but for punctuation and the names that mean nothing.
func (f *File) Colours() (colours []Colour) {
	info, previous := f.pkg.described(), ""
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
