package lsp_test

import (
	"strings"
	"testing"

	"github.com/rulegen/rulegen/cmd/rulegen/internal/lsp"
)

func TestRowsOf(t *testing.T) {
	for _, want := range [][]string{
		{"size,then", `12",1`, `14",2`, "16,3"},
		{"", "size;then", "", "1; \"a\nb\"", `a,"b;2`, "c;3", ""},
		{"size,then", "\"never closed,1\n2,2"},
	} {
		for _, lineEnd := range []string{"\n", "\r\n", "\r"} {
			var got []string
			for _, row := range lsp.RowsOf("t.csv", []byte(strings.Join(want, lineEnd))) {
				got = append(got, row.Text())
			}
			same(t, got, want)
		}
	}
}
