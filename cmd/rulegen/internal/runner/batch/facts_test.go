package batch

import (
	"strings"
	"testing"
)

func TestTextFiles(t *testing.T) {
	for content, want := range map[string]bool{
		"\xFF\xFEa\x00\t\x00b\x00": true, "Title\n\nid\titems[0]\n": true,
		"{\n\t\"a\":\t1}": false, "[\n\t\"a\",\t1]": false, "5\t\n6\n": false, "\"a\"\n\t\"b\"": false,
	} {
		if facts := (Facts{Name: "facts.txt", Data: strings.NewReader(content)}); facts.isSheet() != want {
			t.Errorf("%q is a sheet: %t", content, !want)
		}
	}
}
