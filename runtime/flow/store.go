package flow

import (
	"fmt"
	"reflect"
	"strconv"
)

// latestVersion is the newest version of the stored form. A flow is stored in the oldest version
// that can hold it, so that an older program can still read it. Every release must read all earlier
// versions.
const latestVersion = 3

var statusNames = [...]string{unstarted: "new", waiting: "waiting", ended: "done"}

func (m *Machine[S]) variables() reflect.Value {
	return reflect.ValueOf(m.script.Variables(&m.script)).Elem()
}

// Marshal returns the flow's state, variables and pending calls as JSON, which [Machine.Unmarshal]
// restores.
func (m *Machine[S]) Marshal() ([]byte, error) {
	const start = `{"version":`
	plan, version := m.script.Plan(), 1
	out := append(make([]byte, 0, 384+len(m.listen.heard)), start+"1"...)
	out = appendText(out, "flow", plan.Name)
	out = appendText(out, "status", statusNames[m.status])
	out = appendText(out, "state", m.State())
	out = append(out, `,"variables":{`...)
	if m.status != unstarted {
		variables := m.variables()
		for i, v := range plan.Variables {
			var err error
			out, err = encode(appendKey(out, v.Name), variables.Field(i))
			if err != nil {
				return nil, fmt.Errorf("cannot store flow %s: variable %s: %w", plan.Name, v.Name, err)
			}
			version = max(version, versionFor(variables.Field(i)))
		}
	}
	out = append(out, '}')
	if m.status == waiting {
		out = m.listen.appendTo(out)
	}
	if m.calls != nil {
		version = 3
		out = append(m.calls.appendTo(append(out, `,"calls":[`...)), ']')
	}
	out[len(start)] = byte('0' + version)
	return append(out, '}'), nil
}

func (l *listening) appendTo(out []byte) []byte {
	out = appendBytes(appendKey(out, "heard"), l.heard)
	out = appendTime(append(out, `,"clock":{"entered":`...), l.entered)
	if l.timed() {
		out = appendDuration(appendKey(out, "after"), l.after)
		out = appendDuration(appendKey(out, "within"), l.within)
		out = strconv.AppendBool(appendKey(out, "untested"), l.untested)
	}
	return append(out, '}')
}

// versionFor returns the oldest version of the JSON format of stored flows that can hold the value
// v, including every field and element inside v.
func versionFor(v reflect.Value) int {
	c, version := codecOf(v.Type())
	switch c.(type) {
	case pointerCodec:
		if !v.IsNil() {
			version = max(version, versionFor(v.Elem()))
		}
	case listCodec:
		for i := range v.Len() {
			version = max(version, versionFor(v.Index(i)))
		}
	case recordCodec:
		for i := range v.NumField() {
			version = max(version, versionFor(v.Field(i)))
		}
	}
	return version
}
