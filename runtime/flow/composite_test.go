package flow

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/big"
	"reflect"
	"strings"
	"testing"
	"time"
)

// An appointment keeps the name of its zone, which the promoted UnmarshalText would drop.
type appointment struct {
	time.Time
	note string
}

func (a appointment) MarshalJSON() ([]byte, error) {
	return json.Marshal([]string{a.Format(time.DateTime), a.Location().String(), a.note})
}

func (a *appointment) UnmarshalJSON(data []byte) error {
	var parts [3]string
	errJSON := json.Unmarshal(data, &parts)
	t, errTime := time.ParseInLocation(time.DateTime, parts[0], time.FixedZone(parts[1], 3600))
	*a = appointment{t, parts[2]}
	return errors.Join(errJSON, errTime)
}

// A weight has a promoted UnmarshalJSON, which panics on a new value.
type weight struct {
	*big.Int
	unit string
}

func (w weight) MarshalText() ([]byte, error) { return fmt.Appendf(nil, "%v %s", w.Int, w.unit), nil }

func (w *weight) UnmarshalText(text []byte) error {
	digits, unit, _ := strings.Cut(string(text), " ")
	w.Int, _ = new(big.Int).SetString(digits, 10)
	w.unit = unit
	return nil
}

// A countryCode refuses to read its own zero value.
type countryCode struct{ letters string }

func (c countryCode) MarshalText() ([]byte, error) { return []byte(c.letters), nil }

func (c *countryCode) UnmarshalText(text []byte) error {
	if len(text) != 2 {
		return errors.New("not two letters")
	}
	c.letters = string(text)
	return nil
}

func TestTypesThatWriteThemselvesComeBackEqual(t *testing.T) {
	for _, original := range []any{
		&appointment{time.Date(2026, 1, 31, 9, 0, 0, 0, time.FixedZone("CET", 3600)), "dentist"},
		&weight{big.NewInt(5), "kg"}, &weight{nil, "kg"},
		&countryCode{"DE"}, &countryCode{},
	} {
		v := reflect.ValueOf(original).Elem()
		restored := reflect.New(v.Type())
		data, err := encode(nil, v)
		err = errors.Join(err, decode(jsonValue(data), restored.Elem()))
		if err != nil || !reflect.DeepEqual(restored.Interface(), original) {
			t.Errorf("%s came back as %#v, %v", data, restored.Elem(), err)
		}
	}
	for _, data := range []jsonValue{`{"text":"Germany"}`, `{}`, `""`} {
		if decodeField("country", data, new(countryCode)) == nil {
			t.Errorf("%s was accepted", data)
		}
	}
}
