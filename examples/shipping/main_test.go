package main

import (
	"os"
	"strings"
	"testing"
)

func TestSampleParcels(t *testing.T) {
	parcels, err := os.Open("parcels.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	defer parcels.Close()
	var out strings.Builder
	if err := run(parcels, &out); err != nil {
		t.Fatal(err)
	}
	const want = `350 g to DE: 3.90 by Post (home, small, tariff.xlsx:4)
3200 g to FR: 29.30 by Parcel FR (neighbours, large, tariff.xlsx:8)
25000 g to JP: shipping.rules:19: too heavy to ship there
`
	if out.String() != want {
		t.Errorf("got\n%swant\n%s", &out, want)
	}
}
