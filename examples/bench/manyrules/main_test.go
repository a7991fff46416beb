package main

import (
	"slices"
	"strings"
	"testing"
)

func TestEnginesAgree(t *testing.T) {
	const size = 1000
	var table strings.Builder
	if err := report(&table, [][]condition{conditions(size), rows(size)}, 0); err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(table.String(), "\n| 1000 | ") || !strings.Contains(table.String(), "\n| 1000 in a table | ") {
		t.Errorf("the table lacks its row:\n%s", &table)
	}

	list := parcels()
	route, err := withExpr(conditions(size), list)
	if err != nil {
		t.Fatal(err)
	}
	if answers := measure(route, 1, 0).Answers; slices.Max(answers) < 0 {
		t.Error("no rule holds for the parcels whose answers are compared")
	}
}
