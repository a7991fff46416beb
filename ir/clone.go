package ir

import "reflect"

// Clone returns a deep copy of e. lets, unless it is nil, maps each let that e reads to the let that the copy should read.
func Clone(e Expr, lets map[*Let]*Let) Expr {
	if list, ok := e.(*List); ok && list.Shared != nil { // its elements may be many, and are never rewritten
		return new(*list)
	}
	e = ShallowCopy(e)
	if use, ok := e.(*LetRef); ok && lets != nil {
		use.Let = lets[use.Let]
	}
	Children(e, func(operand *Expr) { *operand = Clone(*operand, lets) })
	return e
}

// ShallowCopy copies the struct that pointer points to, and the slices among its fields.
// It uses reflection so that a new kind of ir node needs no case here.
func ShallowCopy[Pointer any](pointer Pointer) Pointer {
	original := reflect.ValueOf(pointer).Elem()
	copied := reflect.New(original.Type())
	copied.Elem().Set(original)
	for _, field := range copied.Elem().Fields() {
		if field.Kind() == reflect.Slice && !field.IsNil() {
			field.Set(reflect.AppendSlice(reflect.MakeSlice(field.Type(), 0, field.Len()), field))
		}
	}
	return copied.Interface().(Pointer)
}
