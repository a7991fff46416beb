package assist

import (
	"cmp"
	"go/types"
	"strings"

	"github.com/rulegen/rulegen/frontend/check"
	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/regex"
	"github.com/rulegen/rulegen/frontend/syntax"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/api"
	"github.com/rulegen/rulegen/lower"
	"github.com/rulegen/rulegen/opt"
)

// A Hover is the content of the tooltip for a name, pattern or expression. Its texts are plain,
// without markup.
type Hover struct {
	At   diag.Range
	Code string // the declaration of a name, or the type of an expression
	Doc  string

	// These are set only for a regex or a pattern.
	Explanation []string // the pattern in English, with a line for each part
	Strategy    string
}

// hoverLines limits the length of the declaration, and of the explanation, in a hover.
const hoverLines = 20

// Hover describes the name, pattern or expression at an offset. It returns nil if there is none.
func (f *File) Hover(offset int) *Hover {
	info := f.pkg.typeInfo()
	hover := &Hover{}
	at, compiled := check.Innermost(info.Regexes, f.Source, offset)
	if name, object := f.objectAt(offset); object != nil {
		at, hover.Code, hover.Doc = name, declaration(info, object), object.Doc
		if object.Go != nil && object.At.Source == nil {
			_, hover.Doc = f.pkg.inGo(object.Go)
		}
		compiled = cmp.Or(object.Regex, info.Regexes[name])
	} else if compiled == nil {
		var t types.Type
		at, t = check.Innermost(info.Types, f.Source, offset)
		if t == nil {
			return nil
		}
		hover.Code = typeName(info, t)
	}
	if compiled != nil && compiled.Pattern != nil {
		hover.Explanation = compiled.Pattern.Explain(hoverLines)
		// An unnamed pattern is a member of a set, which is matched by the set's strategy.
		if compiled.Name != "" {
			hover.Strategy = strategy(*compiled)
		}
	}
	hover.At = at
	return hover
}

// strategy returns the matching strategy that generating would choose for a regex, and the reason.
// It parses the pattern again, because the optimizer rewrites a pattern in place.
func strategy(compiled ir.Regex) string {
	compiled.Pattern, _ = regex.Parse(compiled.Pattern.Source)
	opt.OptimizeIR(&ir.Program{Files: []*ir.File{{Decls: []ir.Decl{&compiled}}}}, nil, nil)
	lowered := lower.Regex(&compiled, ir.Switches{})
	return lowered.Strategy.String() + ", because " + lowered.Reason
}

func typeName(info *check.Info, t types.Type) string {
	if ir.KindOf(t) == ir.KindReal {
		return "number"
	}
	return strings.ReplaceAll(info.TypeName(t), api.StubPrefix, "")
}

// detail returns the one line that is shown beside an object's name in a list of completions: its
// signature, its type or its kind.
func detail(info *check.Info, object *check.Object) string {
	switch kind := kindOf(object); {
	case object.Kind == check.BuiltinObject:
		return ir.Func(object.Name).Entry().Usage
	case isDeclaration(object) && (object.Type == nil || object.Kind != check.ConstObject):
		return heading(object.Decl)
	case object.Type == nil, kind == Namespace, kind == Type:
		return string(object.Kind)
	}
	return typeName(info, object.Type)
}

// isDeclaration reports whether an object is a top-level declaration of the rules. It is false for
// a name that is derived from one, such as TierGold for the type Tier.
func isDeclaration(object *check.Object) bool {
	return object.Decl != nil && object.Decl.Head().Name.Value == object.Name
}

// heading returns the source text of a declaration up to its body, on one line.
func heading(decl syntax.NamedDecl) string {
	head := decl.Head()
	text := head.Range.To(head.Name.Range).Text()
	switch decl := decl.(type) {
	case *syntax.Rule:
		text = head.Range.To(decl.Result.Span()).Text()
	case *syntax.RuleSet:
		text = head.Range.To(decl.Result.Span()).Text()
	case *syntax.Flow:
		var params []string
		for _, field := range decl.Params {
			params = append(params, field.Text())
		}
		text += "(" + strings.Join(params, ", ") + ")"
	}
	return strings.Join(strings.Fields(text), " ")
}

// declaration returns the code that a hover shows for an object.
func declaration(info *check.Info, object *check.Object) string {
	if isDeclaration(object) {
		switch decl := object.Decl.(type) {
		case *syntax.Const:
			if object.Type != nil && decl.Type == nil {
				return excerpt(object.Decl.Span()) + " // " + typeName(info, object.Type)
			}
		case *syntax.Rule, *syntax.RuleSet, *syntax.Flow:
			return heading(object.Decl)
		}
		return excerpt(object.Decl.Span())
	}
	switch o := object.Go.(type) {
	case nil:
	case *types.PkgName:
		return `import "` + o.Imported().Path() + `"`
	case *types.TypeName:
		return "type " + typeName(info, o.Type())
	case *types.Const:
		return "const " + o.Name() + " " + typeName(info, o.Type()) + " = " + o.Val().String()
	case *types.Func:
		return "func " + o.Name() + strings.TrimPrefix(typeName(info, o.Type()), "func")
	default:
		return object.Name + " " + typeName(info, o.Type())
	}
	switch {
	case kindOf(object) == Function:
		return detail(info, object)
	case object.Type == nil:
		return object.Name + " // " + string(object.Kind)
	}
	return object.Name + " " + typeName(info, object.Type) + " // " + string(object.Kind)
}

// excerpt returns the text of a range, cut short with "…" if it is too long for a hover.
func excerpt(at diag.Range) string {
	const longest = 80 * hoverLines
	lines := strings.SplitN(strings.ToValidUTF8(at.Text()[:min(len(at.Text()), longest)], ""), "\n", hoverLines+1)
	if len(lines) > hoverLines || len(at.Text()) > longest {
		lines = append(lines[:min(len(lines), hoverLines)], "…")
	}
	return strings.Join(lines, "\n")
}
