package trace

import (
	"encoding/json"
	"log/slog"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/runtime/show"
)

// A Trace is the record of one evaluation: which version of the rules decided, and how.
// It never changes, and is safe for concurrent use. It holds facts, so store it as carefully as those.
type Trace struct {
	Name    string // of the rule or rule set that was evaluated
	Version string // a hash of the rules, tables and lists that the package was generated from

	recorder *Recorder // nil in a trace that was read from JSON
	failed   bool
	stored   []*Step // the steps of a trace that was read from JSON
}

// Trace returns the record of the evaluation that reported to r, and that ended with err.
// r must get no further reports.
func (r *Recorder) Trace(name, version string, err error) Trace {
	return Trace{Name: name, Version: version, recorder: r, failed: err != nil}
}

// Steps returns the top-level steps of the evaluation. Most of the cost of a trace is here, where
// the values become text, so a trace that nobody looks at is cheap.
func (t Trace) Steps() []*Step {
	if t.recorder == nil {
		return t.stored
	}
	return t.recorder.Steps(t.failed)
}

// traceJSON is the form of a [Trace] in JSON.
type traceJSON struct {
	Name    string  `json:"name"`
	Version string  `json:"version"`
	Steps   []*Step `json:"steps"`
}

// MarshalJSON writes t as an object with the keys name, version and steps.
func (t Trace) MarshalJSON() ([]byte, error) {
	return json.Marshal(traceJSON{t.Name, t.Version, append([]*Step{}, t.Steps()...)})
}

// UnmarshalJSON reads what MarshalJSON wrote.
func (t *Trace) UnmarshalJSON(data []byte) error {
	var read traceJSON
	err := json.Unmarshal(data, &read)
	if err == nil {
		*t = Trace{Name: read.Name, Version: read.Version, stored: read.Steps}
	}
	return err
}

// LogValue makes log/slog write t as a group with the keys of its JSON.
func (t Trace) LogValue() slog.Value {
	return slog.GroupValue(slog.String("name", t.Name), slog.String("version", t.Version), slog.Any("steps", append(stepList{}, t.Steps()...)))
}

// String returns the name and the version, and then a line for each step, as `rulegen run -explain` prints them.
func (t Trace) String() string {
	return strings.TrimSuffix(t.Name+", version "+t.Version+"\n"+Outline(t.Steps(), "  "), "\n")
}

// A stepList is a tree in a log that is written as JSON, and indented lines in one that is written as text.
type stepList []*Step

func (s stepList) String() string { return strings.TrimSuffix(Outline(s, ""), "\n") }

// Outline returns a line for each of steps, which starts with indent. The steps inside a step follow it, indented further.
func Outline(steps []*Step, indent string) string {
	var text strings.Builder
	for _, step := range steps {
		text.WriteString(indent + step.String() + "\n" + Outline(step.Steps, indent+"  "))
	}
	return text.String()
}

// A Constant is a Go constant that a trace shows by its name.
type Constant struct {
	Name  string
	Value any
}

// Names returns the table for [Recorder.Names]. Of several constants with one value, the first gives the name.
func Names(constants []Constant) show.Names {
	names := show.Names{}
	for _, constant := range slices.Backward(constants) {
		names[constant.Value] = constant.Name
	}
	return names
}
