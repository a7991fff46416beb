package record

import (
	"encoding"
	"encoding/json"
	"reflect"
	"strings"
	"sync"
	"time"
)

// A strategy is the way in which the values of a type are decoded.
type strategy int

const (
	byNameOnly strategy = iota // a function, a channel, or an interface with methods, which JSON cannot spell
	asBool
	asInt
	asUint
	asFloat
	asString
	asTime
	asDuration
	asLoose
	asPointer
	asNullable // a wrapper such as sql.NullInt64
	asOwnRecord
	asStruct
	asMap
	asList
	byUnmarshalJSON
	byUnmarshalText
	byEncodingJSON // json.Number, for which encoding/json has a rule of its own
)

// A plan holds what the decoder needs to know about one type, so that reflection works it out only once.
type plan struct {
	strategy     strategy
	optional     bool  // see [Optional]
	scalar       bool  // see [IsScalar]
	holdsTime    bool  // a type with UnmarshalJSON or UnmarshalText has a time.Time inside
	shortDecimal bool  // the type is a [shortDecimal]
	open         bool  // an own record accepts unknown keys
	key, elem    *plan // of a map's keys; of the elements of a map or list, or of what a pointer points to

	fields     []Field
	fieldPlans []*plan        // parallel to fields
	quotedKeys []string       // parallel to fields: the JSON of the key, or "" for a private field or one with no key
	byKey      map[string]int // the position in fields for the key of each field that is not private, and for that key in small letters
}

// plans maps each reflect.Type to its finished *plan.
var plans sync.Map

func planFor(t reflect.Type) *plan {
	if cached, ok := plans.Load(t); ok {
		return cached.(*plan)
	}
	// Recursive types have plans that refer to each other, so none is published until all are finished.
	made := map[reflect.Type]*plan{}
	p := makePlan(t, made)
	for t, p := range made {
		plans.LoadOrStore(t, p)
	}
	return p
}

// makePlan returns the plan for t. It adds the plans that it makes, for t and the types inside t, to made.
func makePlan(t reflect.Type, made map[reflect.Type]*plan) *plan {
	if cached, ok := plans.Load(t); ok {
		return cached.(*plan)
	}
	if made[t] != nil {
		return made[t]
	}
	p := &plan{strategy: strategyFor(t), optional: Optional(t), scalar: IsScalar(t)}
	made[t] = p
	if t.Kind() == reflect.Struct {
		p.fields = ResolveFields(t, reflectDeclarations)
	}
	switch p.strategy {
	case asMap:
		p.key, p.elem = makePlan(t.Key(), made), makePlan(t.Elem(), made)
	case asList, asPointer:
		p.elem = makePlan(t.Elem(), made)
	case byUnmarshalJSON, byUnmarshalText:
		p.holdsTime = holdsTime(t, map[reflect.Type]bool{})
		p.shortDecimal = t.Name() == "Decimal" && t.Implements(reflect.TypeFor[shortDecimal]()) // not a type that only embeds one
	case asStruct, asOwnRecord, asNullable:
		p.open, p.byKey = p.strategy == asOwnRecord && isOpen(t), map[string]int{}
		p.quotedKeys = make([]string, len(p.fields))
		for i, f := range p.fields {
			p.fieldPlans = append(p.fieldPlans, makePlan(t.FieldByIndex(f.Index).Type, made))
			if f.Key != "" && !f.Private {
				p.byKey[f.Key], p.quotedKeys[i] = i, string(AppendString(nil, f.Key))
				lower := strings.ToLower(f.Key) // as JSON usually spells the key of a field with no tag
				if found := findPublicField(p.fields, lower); found >= 0 {
					p.byKey[lower] = found
				}
			}
		}
	}
	return p
}

func strategyFor(t reflect.Type) strategy {
	switch pointer := reflect.PointerTo(t); {
	case Is(t):
		return asOwnRecord
	case IsNull(t):
		return asNullable
	case t == reflect.TypeFor[time.Time]():
		return asTime
	case t == reflect.TypeFor[time.Duration]():
		return asDuration
	case t == reflect.TypeFor[json.Number]():
		return byEncodingJSON
	case pointer.Implements(reflect.TypeFor[json.Unmarshaler]()):
		return byUnmarshalJSON
	case pointer.Implements(reflect.TypeFor[encoding.TextUnmarshaler]()):
		return byUnmarshalText
	}
	switch t.Kind() {
	case reflect.Bool:
		return asBool
	case reflect.Int, reflect.Int8, reflect.Int16, reflect.Int32, reflect.Int64:
		return asInt
	case reflect.Uint, reflect.Uint8, reflect.Uint16, reflect.Uint32, reflect.Uint64, reflect.Uintptr:
		return asUint
	case reflect.Float32, reflect.Float64:
		return asFloat
	case reflect.String:
		return asString
	case reflect.Pointer:
		return asPointer
	case reflect.Struct:
		return asStruct
	case reflect.Map:
		return asMap
	case reflect.Slice, reflect.Array:
		return asList
	case reflect.Interface:
		if t.NumMethod() == 0 {
			return asLoose
		}
	}
	return byNameOnly
}
