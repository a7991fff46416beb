package check

import (
	"cmp"
	"encoding/json"
	"fmt"
	"go/constant"
	"go/types"
	"math/big"
	"reflect"
	"slices"
	"strconv"
	"time"

	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/syntax"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/runtime/calendar"
	"github.com/rulegen/rulegen/runtime/exact"
	"github.com/rulegen/rulegen/runtime/record"
	"github.com/rulegen/rulegen/runtime/rows"
)

// heldType returns the type of the value that t holds, if t is a pointer or a sql.Null…, and otherwise t.
func heldType(t types.Type) types.Type {
	if t = pointee(t); isNull(t) {
		return ir.NullValue(t).Type()
	}
	return t
}

// plainMirrors has the result of [sheetReader.mirror] for each kind of plain value.
var plainMirrors = map[ir.Kind]reflect.Type{
	ir.KindBool: reflect.TypeFor[bool](), ir.KindString: reflect.TypeFor[string](), ir.KindSigned: reflect.TypeFor[int64](),
	ir.KindUnsigned: reflect.TypeFor[uint64](), ir.KindFloat: reflect.TypeFor[float64](), ir.KindDecimal: reflect.TypeFor[exact.Decimal](),
	ir.KindDuration: reflect.TypeFor[time.Duration](), ir.KindTime: reflect.TypeFor[time.Time](), ir.KindDate: reflect.TypeFor[calendar.Date](),
}

// mirror returns a type of the generator's own that reads headings and cells as the user's type t
// would, which exists only once the user's program is built. outer lists the types that t is a part
// of. Where a type contains itself, the mirror has a loose value.
func (r *sheetReader) mirror(t types.Type, outer []types.Type) reflect.Type {
	switch kind := ir.KindOf(t); {
	case slices.ContainsFunc(outer, func(other types.Type) bool { return types.Identical(t, other) }):
	case ir.ForeignOf(t) != nil:
		return plainMirrors[ir.KindDecimal]
	case plainMirrors[kind] != nil:
		return plainMirrors[kind]
	case isNull(t):
		return reflect.PointerTo(r.mirror(heldType(t), outer))
	case kind == ir.KindPointer:
		return reflect.PointerTo(r.mirror(ir.Elem(t), append(outer, t)))
	case isList(kind):
		return reflect.SliceOf(r.mirror(ir.Elem(t), append(outer, t)))
	case kind == ir.KindMap:
		return reflect.MapOf(plainMirrors[ir.KindString], r.mirror(ir.Elem(t), append(outer, t)))
	case kind == ir.KindStruct && len(r.fieldsOf(t)) > 0:
		var fields []reflect.StructField
		for i, field := range r.fieldsOf(t) {
			tag := reflect.StructTag(fmt.Sprintf("json:%q rulegen:%q", cmp.Or(field.Key, "-"), field.Name))
			fields = append(fields, reflect.StructField{Name: "F" + strconv.Itoa(i), Tag: tag, Type: r.mirror(ir.FieldAt(t, field.Index).Type(), append(outer, t))})
		}
		return reflect.StructOf(fields)
	}
	return reflect.TypeFor[any]()
}

// fieldsOf returns the fields of the struct type t that a sheet can give and that rules can set.
func (r *sheetReader) fieldsOf(t types.Type) []record.Field {
	if _, known := r.fields[t]; !known {
		r.fields[t] = slices.DeleteFunc(ir.InputFields(t), func(f record.Field) bool { return f.Embedded || !r.canName(ir.FieldAt(t, f.Index)) })
	}
	return r.fields[t]
}

// partOf returns the column that gives the field, element or entry of column that has this key. If
// one cell gives the whole of column, that is column itself.
func partOf(column *rows.Column, key string) *rows.Column {
	if i := slices.IndexFunc(column.Parts, func(part *rows.Column) bool { return part.Key == key }); i >= 0 {
		return column.Parts[i]
	}
	return column
}

// fromJSON returns data, which the current row gives for column, as an expression for the place p.
func (r *sheetReader) fromJSON(data record.JSON, column *rows.Column, p place) operand {
	at, t := r.at(column.Cell), heldType(p.typ)
	isAny := types.Identical(t.Underlying(), anyType.Underlying())
	switch {
	case isAny && data.Kind() == record.Object:
		t = anyMap
	case isAny && data.Kind() == record.Array:
		t = anyList
	}
	var x operand
	switch kind := ir.KindOf(t); {
	case data.Kind() == record.Null && !canBeNil(p.typ) && !isNull(p.typ):
		r.errorf(at, "%s needs a value, but is empty", p.name).Hintf("only a list, or a field with * before its type, may be left empty")
	case data.Kind() == record.Null:
		x = value(at, &nilLiteral{})
	case readsItself(t):
		r.errorf(at, "%s is %s, which only its own Go code can read, so a sheet cannot give it while generating", p.name, r.describeType(t)).Hintf("read it as text")
	case isAny && kind == ir.KindInterface, ir.IsPlain(t), isNumeric(t):
		x = r.plainValue(data, at, t, p.name)
	case !r.spellable(at, t):
	case kind == ir.KindStruct && data.Kind() == record.Object:
		x = r.recordFrom(data, column, t)
	case kind == ir.KindMap && data.Kind() == record.Object:
		x = r.mapFrom(data, column, place{typ: t, name: p.name})
	case isList(kind) && data.Kind() == record.Array:
		list := &listLiteral{}
		for member := range data.Members() {
			element := r.fromJSON(member.Value, partOf(column, strconv.Itoa(len(list.elems))), place{typ: ir.Elem(t), name: "each value in " + p.name})
			list.elems = append(list.elems, element)
		}
		x = r.buildList(at, list, place{typ: t, name: p.name})
	default:
		r.errorf(at, "%s must be %s, not %s", p.name, r.describeType(t), data.Describe())
	}
	return r.assign(x, p)
}

// readsItself reports whether the user's Go code decodes values of type t.
func readsItself(t types.Type) bool {
	kind := ir.KindOf(t)
	isBuiltIn := kind == ir.KindTime || kind == ir.KindDate || kind == ir.KindDecimal || ir.ForeignOf(t) != nil || ir.EnumValues(t) != nil
	return !isBuiltIn && ir.HasOwnReader(t)
}

// plainValue decodes data as a constant for the type t, which is plain or loose. name is what messages call the value.
func (r *sheetReader) plainValue(data record.JSON, at diag.Range, t types.Type, name string) operand {
	if data.Kind() == record.String && namedScalar(t) != nil {
		for _, object := range r.constantsOf(t) {
			if object.Name() == data.Text() {
				return r.namedConstant(at, object)
			}
		}
	}
	decoded := reflect.New(r.mirror(t, nil)).Elem()
	if problem := (&record.Decoder{FromCells: true}).Decode(data, decoded, name); problem != nil {
		r.errorf(at, "%s", problem.Message)
		return invalid
	}
	switch v := decoded.Interface().(type) {
	case bool:
		return r.boolConstant(at, v)
	case string:
		return r.stringConstant(at, v)
	case int64:
		return r.integer(at, big.NewInt(v))
	case uint64:
		return r.integer(at, new(big.Int).SetUint64(v))
	case time.Duration:
		return r.constant(at, r.durationType(), constant.MakeInt64(int64(v)))
	case time.Time:
		return value(at, &ir.Time{Node: r.node(at, r.timeType()), Value: v})
	case calendar.Date:
		return value(at, &ir.Time{Node: r.node(at, ir.Date), Value: v.Time()})
	case exact.Decimal:
		number, _ := new(big.Rat).SetString(v.RatString())
		return r.number(at, ir.Decimal, number)
	case json.Number:
		return r.plainValue(data, at, ir.Decimal, name)
	default:
		return r.number(at, ir.Float64, new(big.Rat).SetFloat64(v.(float64)))
	}
}

// constantsOf returns the Go constants of type t that a cell may name in place of a value.
func (r *sheetReader) constantsOf(t types.Type) []*types.Const {
	if ir.KindOf(t) == ir.KindString {
		return nil
	}
	return slices.DeleteFunc(ir.NamedConstants(r.pkg, t), func(object *types.Const) bool { return !r.jsonCanName(object) })
}

// recordFrom returns the JSON object data as a struct of type t. Each field that cannot be nil needs a value.
func (r *sheetReader) recordFrom(data record.JSON, column *rows.Column, t types.Type) operand {
	at, fields, own := r.at(column.Cell), r.fieldsOf(t), ir.RecordFields(t)
	built, given := &ir.Record{Node: r.node(at, t)}, map[ir.Expr]diag.Range{}
	seen, ok := make([]bool, len(fields)), true
	for member := range data.Members() {
		i, part := record.FindField(fields, member.Key), partOf(column, member.Key)
		if i < 0 {
			if own == nil || !own[len(own)-1].EndsOpen {
				r.errorf(at, "unknown field %q: %s has %s", member.Key, r.typeName(t), record.ListFields(fields))
				ok = false
			}
			continue
		}
		seen[i] = true
		name := &syntax.Name{Range: r.at(part.Cell), Value: cmp.Or(fields[i].Name, member.Key)}
		ok = r.setField(built, name, fields[i].Index, given, func(p place) operand { return r.fromJSON(member.Value, part, p) }) && ok
	}
	for i, field := range fields {
		if held := ir.FieldAt(t, field.Index).Type(); seen[i] || field.Key == "" || field.Private || canBeNil(held) || isNull(held) {
			continue
		}
		ok = false
		if column.Cell >= 0 {
			r.errorf(at, "this %s needs a value for %s", r.typeName(t), field.Key)
		} else if message := "no column gives the " + field.Key + " of " + r.typeName(t); !r.lacking[message] {
			r.lacking[message] = true
			r.errorf((&diag.Cell{Sheet: r.Name, Row: r.Header.Number}).Source(r.name, ""), "%s", message)
		}
	}
	if !ok {
		return invalid
	}
	return value(at, built)
}

// mapFrom returns the JSON object data as a map for the place p.
func (r *sheetReader) mapFrom(data record.JSON, column *rows.Column, p place) operand {
	at, mapType := r.at(column.Cell), p.typ.Underlying().(*types.Map)
	built, seen := &ir.Map{Node: r.node(at, p.typ)}, map[string]bool{}
	for member := range data.Members() {
		written, part := record.JSON(member.Key), partOf(column, member.Key)
		if !ir.KindOf(mapType.Key()).IsInteger() || !json.Valid(written) {
			written, _ = json.Marshal(member.Key) // cannot fail for a string
		}
		key := r.fromJSON(written, part, place{typ: mapType.Key(), name: "a key of " + p.name})
		entry := r.fromJSON(member.Value, part, place{typ: mapType.Elem(), name: member.Key})
		if !key.ok() || !entry.ok() {
			return invalid
		}
		id, known := constantKey(key.Expr)
		if known && seen[id] {
			r.errorf(at, "the key %s is given twice", written)
			return invalid
		}
		seen[id], built.Entries = true, append(built.Entries, ir.Entry{Key: key.Expr, Value: entry.Expr})
	}
	return value(at, built)
}
