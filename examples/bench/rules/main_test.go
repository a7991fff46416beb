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
	if strings.Count(table.String(), "× | 0 |\n") != len(workloads(nil)) {
		t.Errorf("want a row with no allocations for each workload:\n%s", &table)
	}
}
