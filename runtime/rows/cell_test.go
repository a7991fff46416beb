package rows_test

import (
	"reflect"
	"testing"

	"github.com/rulegen/rulegen/runtime/cell"
	"github.com/rulegen/rulegen/runtime/rows"
)

func TestListsAmongSemicolons(t *testing.T) {
	column := rows.Only(reflect.TypeFor[[]any](), 0, "rates")
	for text, isRefused := range map[string]bool{
		"[1,5, 2,5]":     true,
		"[-1, 2,5]":      true,
		"[1,2,3]":        false,
		"[1, 2, 3]":      false,
		"[1.5, 2.5,3]":   false,
		"[[1,2], [3,4]]": false,
		`["1,5", "2,5"]`: false,
	} {
		if got, fault := column.AppendJSON(nil, []cell.Cell{{Text: text, Notation: cell.DecimalComma}}); (fault != nil) != isRefused {
			t.Errorf("%s gives %s, %v", text, got, fault)
		}
	}
}
