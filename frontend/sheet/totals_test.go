package sheet

import (
	"strings"
	"testing"

	"github.com/rulegen/rulegen/runtime/cell"
)

func TestColumnSums(t *testing.T) {
	for text, want := range map[string]bool{
		"a,0.1 b,0.2 Total,0.3":                 true,
		"a,x,4,1 b,y,5,1 Total:,,9,2":           true,
		"a,-12.75 b,1e2 Sum,87.25":              true,
		"a,-12.75 b,1e2 Sum,112.75":             false,
		"a,10.33 b,10.33 c,10.33 Total,31.00":   true,
		"a,10,1 b,20,3 Total,30,2":              true,
		"a,EUR,10 b,EUR,20 Total,EUR,30":        true,
		"a,10 b,25 c,7 ,42":                     true,
		"10,a 25,b 7,c 42":                      true,
		"a,0 b,0.1 c,0.2 ,0.3":                  false,
		"a,0.01 b,0.01 c,0.02 ,0.05":            false,
		"a,1 b,2 c,3 d,6":                       false,
		"none,1,0 partial,2,50 total,3,100":     false,
		"a,4 b,5 c,9":                           false,
		"a,4 b,5 total,10":                      false,
		"a,4 total,4":                           false,
		"1,none,0 2,partial,50 3,total,100":     false,
		"Ann,none,4 Bo,partial,5 Carla,total,9": false,
	} {
		var sums ColumnSums
		got := false
		for line := range strings.FieldsSeq(text) {
			var row Row
			for content := range strings.SplitSeq(line, ",") {
				row.Cells = append(row.Cells, cell.Cell{Text: content})
			}
			got = sums.Add(row)
		}
		if got != want {
			t.Errorf("%s ends in totals: got %v, want %v", text, got, want)
		}
	}
}

func TestAddsUpColumn(t *testing.T) {
	for formula, want := range map[string]bool{
		"SUM($B$2:B9)": true, "SUBTOTAL(109,B2:B9)": true, "ROUND(SUM(B2:B9),2)": true, "B2+B3+B4": true,
		"SUM(A2:B2)": false, "B2+C2+D2": false, "B2+B3": false, "SUM(B2:B9)*2": false,
	} {
		if got := addsUpColumn(formula, "B"); got != want {
			t.Errorf("%s adds up column B: got %v, want %v", formula, got, want)
		}
	}
}
