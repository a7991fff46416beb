package main

import (
	"strings"
	"testing"
)

func TestEnginesAgreeAndGeneratedCodeDoesNotAllocate(t *testing.T) {
	var table strings.Builder
	if err := report(&table, 0); err != nil {
		t.Fatal(err)
	}
	for row := range strings.Lines(table.String()) {
		if strings.Contains(row, "×") && !strings.Contains(row, "Geomean") && !strings.HasSuffix(row, "× | 0 |\n") {
			t.Errorf("want no allocations: %s", row)
		}
	}
}
