package show

import (
	"fmt"
	"reflect"
)

// IsService reports whether t points to a Go service, such as a cache or a client, and not to facts.
// That is a struct that has a lock, or that has methods and no exported field.
// [Names.Brief] shows a service only by its String or Error method, if it has one: other goroutines may be
// changing it, and it may hold secrets.
func IsService(t reflect.Type) bool {
	if t.Kind() != reflect.Pointer || t.Elem().Kind() != reflect.Struct {
		return false
	}
	info := infoFor(t.Elem())
	return info.hasLock || info.isSealed
}

// hasLock reports whether the struct t, or a struct within its own memory, has a field of package sync or
// sync/atomic, or a pointer to one.
func hasLock(t reflect.Type) bool {
	for i := range t.NumField() {
		field := t.Field(i).Type
		path := field.PkgPath()
		if field.Kind() == reflect.Pointer {
			path = field.Elem().PkgPath()
		}
		if path == "sync" || path == "sync/atomic" || field.Kind() == reflect.Struct && hasLock(field) {
			return true
		}
	}
	return false
}

// isSealed reports whether the struct t can be used only through its methods.
func isSealed(t reflect.Type) bool {
	for _, field := range reflect.VisibleFields(t) {
		if field.IsExported() && !field.Anonymous {
			return false
		}
	}
	return reflect.PointerTo(t).NumMethod() > 0
}

// hasText reports whether value has a String or Error method.
func hasText(value any) bool {
	switch value.(type) {
	case error, fmt.Stringer:
		return true
	}
	return false
}

// appendHidden appends the text for a struct of type t whose fields are not shown, such as "Store{…}".
func appendHidden(out []byte, t reflect.Type) []byte { return append(out, t.Name()+"{…}"...) }
