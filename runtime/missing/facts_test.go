package missing

import (
	"encoding/json"
	"reflect"
	"sync"
	"testing"

	"github.com/rulegen/rulegen/runtime/record"
)

type money struct{ Cents int }

func (m *money) UnmarshalJSON(data []byte) error { return json.Unmarshal(data, &m.Cents) }

type optionalInt struct {
	Value int
	Set   bool
}

func (o *optionalInt) UnmarshalJSON(data []byte) error {
	o.Set = string(data) != "null"
	return json.Unmarshal(data, &o.Value)
}

func TestAStructThatDecodesItselfIsNotZeroWhenMissing(t *testing.T) {
	for input, wantMissing := range map[string]bool{
		`{"Limit": 1}`: true, `{"Fee": null, "Limit": 1}`: true,
		`{"Fee": 0}`: false, `{"Fee": 0, "Limit": null}`: false,
	} {
		var order struct {
			Fee   money
			Limit optionalInt
		}
		facts, v := &Facts{}, reflect.ValueOf(&order).Elem()
		if problem := (record.Decoder{Missing: facts}).Decode(record.JSON(input), v, "o"); problem != nil {
			t.Fatal(problem)
		}
		if err := facts.Check(v); (err != nil) != wantMissing {
			t.Errorf("%s: got %v, want a missing fact: %t", input, err, wantMissing)
		}
	}
}

type opaqueMoney struct{ cents int }

func (m *opaqueMoney) UnmarshalJSON(data []byte) error { return json.Unmarshal(data, &m.cents) }

func TestAnAbsentStructWithOnlyUnexportedFieldsIsMissing(t *testing.T) {
	for input, wantMissing := range map[string]bool{`{}`: true, `{"Fee": null}`: true, `{"Fee": 0}`: false} {
		var order struct {
			Fee  opaqueMoney
			Lock sync.Mutex
		}
		// As for a type of another module, the field cents is not needed.
		facts := &Facts{Needed: map[string]bool{"Fee": true, "Lock": true}}
		if problem := (record.Decoder{Missing: facts}).Decode(record.JSON(input), reflect.ValueOf(&order).Elem(), "o"); problem != nil {
			t.Fatal(problem)
		}
		_, whole := Complete(facts, &order)
		_, copied := Complete(facts, Copy(facts, &order.Fee))
		if (whole != nil) != wantMissing || (copied != nil) != wantMissing {
			t.Errorf("%s: got %v, and %v for a copy, want a missing fact: %t", input, whole, copied, wantMissing)
		}
	}
}
