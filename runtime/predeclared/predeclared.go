// Package predeclared has stand-ins for Go's predeclared names. Generated code uses one only in a
// package that declares the name for itself, as many do with min and max. It has those that output mentions.
package predeclared

import (
	"cmp"
	"reflect"
)

// The predeclared types.
type (
	Any        = any
	Bool       = bool
	Byte       = byte
	Complex64  = complex64
	Complex128 = complex128
	Error      = error
	Float32    = float32
	Float64    = float64
	Int        = int
	Int8       = int8
	Int16      = int16
	Int32      = int32
	Int64      = int64
	Rune       = rune
	String     = string
	Uint       = uint
	Uint8      = uint8
	Uint16     = uint16
	Uint32     = uint32
	Uint64     = uint64
	Uintptr    = uintptr
)

// The predeclared constants.
const (
	True  = true
	False = false
)

// Len is len. No constraint covers all that len takes, so all but the commonest go through reflect.
func Len[T any](x T) int {
	switch x := any(x).(type) {
	case string:
		return len(x)
	case []int:
		return len(x)
	}
	return reflect.ValueOf(x).Len()
}

// Append is append.
func Append[S ~[]E, E any](s S, more ...E) S { return append(s, more...) }

// Copy is copy.
func Copy[S ~[]E, E any](dst, src S) int { return copy(dst, src) }

// Min is min.
func Min[T cmp.Ordered](x T, more ...T) T {
	for _, y := range more {
		x = min(x, y)
	}
	return x
}

// Max is max.
func Max[T cmp.Ordered](x T, more ...T) T {
	for _, y := range more {
		x = max(x, y)
	}
	return x
}
