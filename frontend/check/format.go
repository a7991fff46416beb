package check

import (
	"fmt"
	"go/constant"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/ir"
)

// complaint matches the error text, such as %!f(int=5), that package fmt prints for a value that it
// cannot format.
var complaint = regexp.MustCompile(`%!.?\([^)]*\)*`)

// checkFormat reports an error for a call such as fmt.Sprintf whose constant format does not match
// its arguments. It finds out by running package fmt on a sample value for each argument.
func (c *checker) checkFormat(call *ir.Call, args []operand) bool {
	var function types.Object
	switch f := call.Func.(type) {
	case *ir.Global:
		function = f.Object
	case *ir.Method:
		function = f.Func
	}
	signature := call.Func.Type().Underlying().(*types.Signature)
	at := signature.Params().Len() - 2
	if function == nil || function.Pkg() == nil || function.Pkg().Path() != "fmt" && function.Pkg().Path() != "log" ||
		at < 0 || signature.Params().At(at).Name() != "format" || strings.HasSuffix(function.Name(), "canf") || call.Spread {
		return true
	}
	format, values := args[at], args[at+1:]
	if format.constant() == nil {
		if len(values) == 0 {
			c.errorf(format.at, "a %% in %s would be taken for the place of a value", format).Hintf(`write %s("%%s", %s)`, function.Name(), format)
		}
		return len(values) > 0
	}
	samples := make([]any, len(values))
	for i, x := range values {
		if boxed, ok := x.Expr.(*ir.Convert); ok {
			x.Expr = boxed.X
		}
		samples[i] = sampleOf(x.Type(), 0)
		if boxed, ok := x.Expr.(*ir.Builtin); ok && slices.Contains([]ir.Func{ir.LooseFromNumber, ir.LooseFromProduct, ir.LooseWithAllDigits}, boxed.Func) {
			samples[i] = 0.0 // a float64, or a decimal, which takes the same verbs
		}
	}
	// Remove escaped percent signs, since "%%!" would print like one of fmt's errors.
	text := strings.ReplaceAll(constant.StringVal(format.constant()), "%%", "")
	printed := fmt.Sprintf(text, samples...)
	if function.Name() == "Errorf" {
		printed = fmt.Errorf(text, samples...).Error()
	}
	found := complaint.FindString(printed)
	if found == "" {
		return true
	}
	verb, _, _ := strings.Cut(found[len("%!"):], "(")
	problem := "%" + verb + " cannot show the value that it is given"
	miscounted := strings.Contains(found, "MISSING") || strings.Contains(found, "EXTRA") || strings.Contains(found, "NOVERB") || strings.Contains(found, "BAD")
	if miscounted {
		problem = "this format does not fit the " + ir.Counted(len(values), "value") + " after it"
	}
	d := c.errorf(format.at, "%s", problem)
	switch {
	case miscounted:
		d.Hintf("give one value for each %%, and write %%%% for a percent sign")
	case strings.Contains(found, "int="):
		d.Hintf("write %%d for a whole number, or convert it with float(…) or string(…)")
	case strings.Contains(found, "float64="), strings.Contains(found, "float="):
		d.Hintf("write %%.2f for a number with a fraction, or round it with round(…)")
	default:
		d.Hintf("%%v fits any value")
	}
	return false
}

// These are the types of the samples for values that have a Format, Error or String method.
type (
	anything struct{}
	integer  int
	float    float64
)

func (anything) Format(fmt.State, rune) {}
func (anything) Error() string          { return "" }
func (integer) String() string          { return "" }
func (float) String() string            { return "" }

// sampleOf returns a sample value for the type t. Package fmt accepts at least the same verbs for
// the sample as for a t.
func sampleOf(t types.Type, depth int) any {
	has := func(method string) bool { return types.NewMethodSet(t).Lookup(nil, method) != nil }
	kind := ir.KindOf(t)
	switch {
	case kind == ir.KindTime, kind == ir.KindDate: // their Format method is not the one that package fmt calls
		return ""
	case kind == ir.KindDecimal:
		return float(0)
	case has("Format"), has("Error"), depth > 1:
		return anything{}
	case kind.IsInteger() || kind == ir.KindDuration:
		if has("String") {
			return integer(0)
		}
		return 0
	case kind == ir.KindFloat:
		if has("String") {
			return float(0)
		}
		return 0.0
	case kind == ir.KindString:
		return ""
	case has("String"):
	case kind == ir.KindBool:
		return false
	case isList(kind) && types.Identical(ir.Elem(t).Underlying(), types.Typ[types.Byte]):
		return []byte{0}
	case isList(kind):
		return []any{sampleOf(ir.Elem(t), depth+1)}
	case kind == ir.KindStruct:
		var fields []any
		for field := range t.Underlying().(*types.Struct).Fields() {
			fields = append(fields, sampleOf(field.Type(), depth+1))
		}
		return fields
	}
	return anything{}
}
