package serve

import (
	"bytes"
	"encoding/json"
	"go/constant"
	"go/types"
	"maps"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/rulegen/rulegen/ir"
)

// literal writes the JSON of a t as rules would. The checker is the judge of whether that worked.
func literal(home *types.Package, t types.Type, value json.RawMessage) string {
	value = bytes.TrimSpace(value)
	if len(value) == 0 || string(value) == "null" {
		return "nil"
	}
	if inside(t) != nil && ir.ForeignOf(t) == nil {
		if names := (&shaper{home: home}).variablesFor(t); names == nil {
			return literal(home, inside(t), value)
		}
	}
	var parts []string
	switch kind := ir.KindOf(t); value[0] {
	case '{':
		var members map[string]json.RawMessage
		_ = json.Unmarshal(value, &members) // it has been run
		if kind == ir.KindStruct {
			for _, m := range membersOf(home, t) {
				if given := m.in(members); given != nil && string(given) != "null" {
					parts = append(parts, m.name+": "+literal(home, m.Type(), given))
				}
			}
		} else {
			keyType, element := t, t
			if m, ok := t.Underlying().(*types.Map); ok {
				keyType, element = m.Key(), m.Elem()
			}
			for _, key := range slices.Sorted(maps.Keys(members)) {
				parts = append(parts, textLiteral(keyType, key)+": "+literal(home, element, members[key]))
			}
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case '[':
		var elements []json.RawMessage
		_ = json.Unmarshal(value, &elements)
		if kind == ir.KindSlice || kind == ir.KindArray {
			t = elementOf(t)
		}
		for _, element := range elements {
			parts = append(parts, literal(home, t, element))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case '"':
		var text string
		_ = json.Unmarshal(value, &text)
		if name := constantName(home, t, constant.MakeString(text)); name != "" {
			return name
		}
		return textLiteral(t, text)
	}
	number, ok := new(big.Rat).SetString(string(value))
	if !ok {
		return string(value)
	}
	places, _ := number.FloatPrec()
	if ir.KindOf(t) == ir.KindDuration {
		return number.FloatString(places) + "ns"
	} else if name := constantName(home, t, constant.Make(number)); name != "" {
		return name
	}
	return number.FloatString(places)
}

// in returns the value that an object has for m. An exact spelling comes first.
func (m member) in(object map[string]json.RawMessage) json.RawMessage {
	if value := object[m.key]; value != nil {
		return value
	}
	for key, value := range object {
		if strings.EqualFold(key, m.key) || strings.EqualFold(key, m.name) {
			return value
		}
	}
	return nil
}

// constantName returns that of the package's own Go constant with this type and value, or "".
func constantName(home *types.Package, t types.Type, value constant.Value) string {
	for _, c := range ir.NamedConstants(home, t) {
		if c.Pkg() == home && ir.EnumValues(t) == nil && types.Identical(c.Type(), t) && c.Val().ExactString() == value.ExactString() {
			return c.Name()
		}
	}
	return ""
}

// textLiteral writes what JSON gives as text.
func textLiteral(t types.Type, text string) string {
	switch kind := ir.KindOf(t); {
	case kind == ir.KindTime:
		return "time(" + strconv.Quote(strings.Replace(text, " ", "T", 1)) + ")"
	case kind == ir.KindDate:
		return "date(" + strconv.Quote(text) + ")"
	case kind == ir.KindString, kind == ir.KindStruct && ir.ForeignOf(t) == nil, kind == ir.KindInterface && t.Underlying().(*types.Interface).Empty(),
		strings.ContainsFunc(text, func(r rune) bool { return r <= ' ' || strings.ContainsRune(`"'(){}`, r) }):
		return strconv.Quote(text)
	}
	return text // a duration, a number, or the name of a constant or variable
}
