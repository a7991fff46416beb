package openapi

import (
	"strings"

	"github.com/rulegen/rulegen/runtime/record"
)

// lineWidth is the length up to which an object or array stays on one line.
const lineWidth = 120

// layOut returns doc as JSON for a reader. json.Indent gives each value a line, which would make
// the document, and so the generated file, four times as long.
func layOut(doc document) string {
	var out strings.Builder
	writeValue(&out, marshal(doc), "")
	return out.String()
}

// writeValue writes value, which has no white space, to out. indent is that of the current line.
func writeValue(out *strings.Builder, value record.JSON, indent string) {
	if kind := value.Kind(); len(value) <= lineWidth || kind != record.Object && kind != record.Array {
		out.Write(value)
		return
	}
	separator := string(value[:1])
	for member := range value.Members() {
		out.WriteString(separator + "\n  " + indent)
		if value.Kind() == record.Object {
			out.WriteString(string(marshal(member.Key)) + ": ")
		}
		writeValue(out, member.Value, indent+"  ")
		separator = ","
	}
	out.WriteString("\n" + indent + string(value[len(value)-1:]))
}
