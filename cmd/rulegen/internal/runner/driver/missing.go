package driver

import (
	"reflect"

	"github.com/rulegen/rulegen/runtime/missing"
)

func isSingle(t reflect.Type) bool { return missing.IsScalar(t) }
