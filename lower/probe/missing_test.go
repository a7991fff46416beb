package probe

import (
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"net/netip"
	"reflect"
	"testing"
	"time"

	"github.com/rulegen/rulegen/runtime/record"
)

// The decoder marks a missing scalar as a whole, and instrumented code must look for the mark in the same place.
func TestScalarsAreTheSameAsAtRunTime(t *testing.T) {
	files := token.NewFileSet()
	file, _ := parser.ParseFile(files, "", `package p; import ("net/netip"; "time"); var _, _ = netip.Addr{}, time.Now`, 0)
	pkg, err := (&types.Config{Importer: importer.Default()}).Check("p", files, []*ast.File{file}, nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, atRunTime := range []reflect.Type{
		reflect.TypeFor[bool](), reflect.TypeFor[uint8](), reflect.TypeFor[float32](), reflect.TypeFor[string](),
		reflect.TypeFor[time.Duration](), reflect.TypeFor[time.Time](), reflect.TypeFor[netip.Addr](), reflect.TypeFor[[16]byte](),
		reflect.TypeFor[*int](), reflect.TypeFor[[]int](), reflect.TypeFor[map[string]int](), reflect.TypeFor[error](),
		reflect.TypeFor[struct{ N int }](), reflect.TypeFor[[2]struct{ N int }](), reflect.TypeFor[complex128](),
	} {
		written, err := types.Eval(files, pkg, file.End()-1, atRunTime.String())
		if err != nil {
			t.Fatal(err)
		}
		if got, want := isScalar(written.Type), record.IsScalar(atRunTime); got != want {
			t.Errorf("%s is a scalar: %v for the generator, %v at run time", atRunTime, got, want)
		}
	}
}
