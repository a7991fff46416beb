package flow

import (
	"fmt"
	"reflect"
	"strconv"
)

// latestVersion numbers the stored form. A flow is stored in the first version that can hold it,
// and every later release must still read each earlier version.
const latestVersion = 2

var statusNames = [...]string{unstarted: "new", waiting: "waiting", ended: "done"}

func (m *Machine[S]) variables() reflect.Value {
	return reflect.ValueOf(m.script.Variables(&m.script)).Elem()
}

// Marshal returns the stored form of the flow.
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
			codec, since := codecOf(variables.Field(i).Type())
			var err error
			out, err = codec.encode(appendKey(out, v.Name), variables.Field(i))
			if err != nil {
				return nil, fmt.Errorf("cannot store flow %s: variable %s: %w", plan.Name, v.Name, err)
			}
			version = max(version, since)
		}
	}
	out = append(out, '}')
	if m.status == waiting {
		out = m.listen.appendTo(out)
	}
	if m.calls != nil {
		version = 2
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

// appendTo appends the pending calls up to f, the earliest first.
func (f *frame[S]) appendTo(out []byte) []byte {
	if f.caller != nil {
		out = append(f.caller.appendTo(out), ',')
	}
	out = appendText(append(out, '{'), "state", f.state.Name)
	out = appendText(out, "in", f.call.In)
	out = appendText(out, "callee", f.call.Callee)
	out = appendText(out, "under", f.call.Under)
	out = strconv.AppendBool(appendKey(out, "only"), f.call.Only)
	if f.call.ReadsText {
		out = appendBytes(appendKey(out, "text"), f.text)
	}
	return append(out, '}')
}
