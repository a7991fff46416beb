package batch

import (
	"strings"
	"testing"

	"github.com/rulegen/rulegen/frontend/sheet"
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

func TestCSVIsNotTakenForJSON(t *testing.T) {
	for content, isCSV := range map[string]bool{
		"id,grams\n1,2\n": true, "\uFEFF\"id\";\"grams\"\r\n": true, "note\tgrams": true,
		"": false, `"id,grams"`: false, `{"id": 1, "grams": 2}`: false, "id: 1, grams: 2": false, "grams\n": false, "1,234": false,
	} {
		var out strings.Builder
		err := Facts{Data: strings.NewReader(content)}.writeJSON(&out, sheet.Headings{Names: []string{"id", "grams"}})
		if (err != nil) != isCSV || !isCSV && out.String() != content {
			t.Errorf("%q gives %q, %v", content, &out, err)
		}
	}
}
