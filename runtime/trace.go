package rulegen

import "github.com/rulegen/rulegen/runtime/trace"

// Trace is the record of one evaluation, as the Trace function of a `traced` rule returns it.
// It marshals to JSON, and logs with log/slog.
//
//rulegen:keep Step
type Trace = trace.Trace

// Step is a rule that was tried, a let that was computed, or a call, within a [Trace].
type Step = trace.Step
