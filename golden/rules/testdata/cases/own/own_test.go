package own

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestJSON(t *testing.T) {
	for text, want := range map[string]string{
		`{"tier":"gold","type":"","lines":null}`:                      "",
		`{"tier":"gold","type":"","other":[1]}`:                       `unknown field "other": Parcel has tier, `,
		`{"tier":"gold","Tier":"gold"}`:                               "Parcel.tier is given twice",
		`{"TIER":"gold","type":"","inner":{"tier":"gold","type":""}}`: "",
		`null`:                      "Parcel needs a value",
		`[]`:                        "Parcel must be an object, not a list",
		`{"tier":"gold"}`:           "Parcel.type needs a value, but is missing",
		`{"tier":null,"type":""}`:   "Parcel.tier needs a value, but is null",
		`{"tier":"glod","type":""}`: `Parcel.tier: "glod" is not a value of Tier`,
		`{"lines":[null]}`:          "Parcel.lines[0] needs a value",
		`{"extra":{"a":null}}`:      `Parcel.extra["a"] needs a value`,
		`{"inner":{"lines" : [ {"sku":"a","quantity":1} , {"sku":"b"}]}}`: "Parcel.inner.lines[1].quantity needs a value",
	} {
		var p Parcel
		err := json.Unmarshal([]byte(text), &p)
		if (err == nil) != (want == "") || err != nil && !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
	written, _ := json.Marshal(Offer{Fee: 1.5, Tier: TierGold})
	if string(written) != `{"fee":1.5,"tier":"gold"}` {
		t.Errorf("wrote %s", written)
	}
}

func TestCycle(t *testing.T) {
	var a, b Parcel
	a.Inner, b.Inner = &a, &b
	if same, err := Same(a, b); !same || err != nil {
		t.Error(same, err)
	}
}
