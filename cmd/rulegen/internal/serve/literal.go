package serve

import (
	"fmt"
	"go/constant"
	"go/types"
	"math/big"
	"strconv"
	"strings"
	"time"

	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/runtime/record"
)

// literal writes value, the JSON of a value of type t, as a literal of the rules language. A nil value
// stands for null. The result is not checked here: the caller compiles it.
func literal(home *types.Package, t types.Type, value record.JSON) string {
	if value == nil || value.Kind() == record.Null {
		return "nil"
	}
	if inside(t) != nil && ir.ForeignOf(t) == nil {
		if names := (&shaper{home: home}).variablesFor(t); names == nil {
			return literal(home, inside(t), value)
		}
	}
	switch value.Kind() {
	case record.Object:
		return "{" + strings.Join(entryLiterals(home, t, value), ", ") + "}"
	case record.Array:
		if kind := ir.KindOf(t); kind == ir.KindSlice || kind == ir.KindArray {
			t = ir.Elem(t)
		}
		var elements []string
		for element := range value.Members() {
			elements = append(elements, literal(home, t, element.Value))
		}
		return "[" + strings.Join(elements, ", ") + "]"
	case record.String:
		if name := constantName(home, t, constant.MakeString(value.Text())); name != "" {
			return name
		}
		return textLiteral(t, value.Text())
	}
	number, ok := new(big.Rat).SetString(string(value))
	if !ok {
		return string(value) // true or false
	}
	places, _ := number.FloatPrec()
	if ir.KindOf(t) == ir.KindDuration {
		return number.FloatString(places) + "ns"
	} else if name := constantName(home, t, constant.Make(number)); name != "" {
		return name
	}
	return number.FloatString(places)
}

// entryLiterals returns each `key: value` of the literal for a JSON object, whose type t is a struct, a map or any.
func entryLiterals(home *types.Package, t types.Type, object record.JSON) (entries []string) {
	if ir.KindOf(t) == ir.KindStruct {
		fields := ir.InputFields(t)
		for i, value := range valuesByField(fields, object) {
			if value != nil && value.Kind() != record.Null && canName(home, t, fields[i]) {
				entries = append(entries, fields[i].Name+": "+literal(home, ir.FieldAt(t, fields[i].Index).Type(), value))
			}
		}
		return entries
	}
	keyType, valueType := t, t
	if m, ok := t.Underlying().(*types.Map); ok {
		keyType, valueType = m.Key(), m.Elem()
	}
	for member := range object.Members() {
		entries = append(entries, textLiteral(keyType, member.Key)+": "+literal(home, valueType, member.Value))
	}
	return entries
}

// valuesByField returns the value that a JSON object has for each of fields, or nil where it has none.
func valuesByField(fields []record.Field, object record.JSON) []record.JSON {
	values := make([]record.JSON, len(fields))
	for member := range object.Members() {
		if i := record.FindField(fields, member.Key); i >= 0 {
			values[i] = member.Value
		}
	}
	return values
}

// argumentLiterals writes the JSON facts of one case as the arguments of a call. If byName is set,
// facts is an object that has a key for each parameter. Otherwise it is the only argument.
func argumentLiterals(home *types.Package, params []*ir.Var, facts string, byName bool) (arguments []string, _ error) {
	if len(params) == 0 {
		return nil, nil
	}
	whole, err := record.Parse([]byte(facts))
	if err != nil {
		return nil, fmt.Errorf("the facts are not JSON: %w", err)
	}
	values := []record.JSON{whole}
	if byName {
		fields := make([]record.Field, len(params))
		for i, param := range params {
			fields[i].Key = param.Name
		}
		values = valuesByField(fields, whole)
	}
	for i, param := range params {
		arguments = append(arguments, literal(home, param.Type, values[i]))
	}
	return arguments, nil
}

// constantName returns the name of the Go constant in package home that has this type and value, or "".
func constantName(home *types.Package, t types.Type, value constant.Value) string {
	for _, c := range ir.NamedConstants(home, t) {
		if c.Pkg() == home && ir.EnumValues(t) == nil && types.Identical(c.Type(), t) && c.Val().ExactString() == value.ExactString() {
			return c.Name()
		}
	}
	return ""
}

// textLiteral writes the content of a JSON string as a literal of type t.
func textLiteral(t types.Type, text string) string {
	switch kind := ir.KindOf(t); {
	case kind == ir.KindTime:
		if instant, err := record.ParseTime(text); err == nil { // facts may have forms that a literal may not
			text = instant.Format(time.RFC3339Nano)
		}
		return "time(" + strconv.Quote(text) + ")"
	case kind == ir.KindDate:
		return "date(" + strconv.Quote(text) + ")"
	case kind == ir.KindString, kind == ir.KindStruct && ir.ForeignOf(t) == nil, kind == ir.KindInterface && t.Underlying().(*types.Interface).Empty(),
		strings.ContainsFunc(text, func(r rune) bool { return r <= ' ' || strings.ContainsRune(`"'(){}`, r) }):
		return strconv.Quote(text)
	}
	return text // a duration, a number, or the name of a constant or variable
}
