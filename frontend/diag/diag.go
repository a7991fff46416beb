// Package diag holds source text, ranges in it, and the errors and warnings that point at them.
package diag

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Severity says whether a diagnostic stops generation.
type Severity uint8

const (
	Error   Severity = iota // nothing is generated
	Warning                 // only "rulegen check -strict" fails
)

// A Diagnostic is one problem in the input.
type Diagnostic struct {
	Range    Range // zero when the problem has no place
	Severity Severity
	Message  string // the cause, in lower case and with no full stop
	Hint     string // what to write instead, if known
	Fix      *Fix   // the edit that the hint describes, if it is one that an editor can make
	Notes    []Note
	Case     *Case // of a gap or an overlap
}

// A Case is an example input for which no rule of a set holds, or for which two do.
type Case struct {
	Fault Fault
	Set   string
	Facts []Fact
	// Rules are the two rules that overlap, or the rules that border on the gap. For a row of a table,
	// the range's Source has a [Cell].
	Rules []Range
}

// Fault says what a [Case] shows.
type Fault uint8

const (
	Gap     Fault = iota // no rule holds
	Overlap              // two rules hold
)

// A Fact is one input of a [Case], spelled as in a rule: the Name o.grams and the Value 500.
type Fact struct{ Name, Value string }

// A Fix is an edit that replaces the source at At by Text.
type Fix struct {
	At   Range
	Text string
}

// A Note points at another place that explains a diagnostic.
type Note struct {
	Range   Range
	Message string
}

// Hintf sets the hint and returns d.
func (d *Diagnostic) Hintf(format string, args ...any) *Diagnostic {
	d.Hint, d.Fix = fmt.Sprintf(format, args...), nil
	return d
}

// Replace attaches a [Fix] that replaces the source at d's range by text, and returns d.
func (d *Diagnostic) Replace(text string) *Diagnostic {
	d.Fix = &Fix{d.Range, text}
	return d
}

// Notef adds a note and returns d.
func (d *Diagnostic) Notef(at Range, format string, args ...any) *Diagnostic {
	d.Notes = append(d.Notes, Note{at, fmt.Sprintf(format, args...)})
	return d
}

// Suggest sets the hint "did you mean …?" if one of the candidates is spelled nearly like name. It returns d.
func (d *Diagnostic) Suggest(name string, candidates []string) *Diagnostic {
	if near := Nearest(name, candidates); near != "" {
		d.Hintf("did you mean %s?", near)
		if d.Range.Text() == name {
			d.Replace(near)
		}
	}
	return d
}

// String returns the first line: "file:line:column: message".
func (d *Diagnostic) String() string {
	if d.Severity == Warning {
		return headline(d.Range, "warning: "+d.Message)
	}
	return headline(d.Range, d.Message)
}

// A List collects diagnostics. The zero List is empty and ready.
type List []*Diagnostic

// Errorf adds an error and returns it, so that a hint and notes can follow.
func (l *List) Errorf(at Range, format string, args ...any) *Diagnostic {
	d := &Diagnostic{Range: at, Message: fmt.Sprintf(format, args...)}
	*l = append(*l, d)
	return d
}

// Warnf adds a warning and returns it, so that a hint and notes can follow.
func (l *List) Warnf(at Range, format string, args ...any) *Diagnostic {
	d := l.Errorf(at, format, args...)
	d.Severity = Warning
	return d
}

// HasErrors reports whether l holds anything worse than a warning.
func (l List) HasErrors() bool {
	return slices.ContainsFunc(l, func(d *Diagnostic) bool { return d.Severity == Error })
}

// Sorted returns the errors and then the warnings, each by file and position, without repeats.
func (l List) Sorted() List {
	file := func(d *Diagnostic) string {
		if d.Range.Source == nil {
			return ""
		}
		return d.Range.Source.Name
	}
	place := func(d *Diagnostic) []int {
		if d.Range.Source != nil && d.Range.Source.Cell != nil {
			return []int{d.Range.Source.Cell.Row, d.Range.Source.Cell.Column}
		}
		return []int{int(d.Range.Start)}
	}
	sorted := slices.Clone(l)
	slices.SortStableFunc(sorted, func(a, b *Diagnostic) int {
		return cmp.Or(cmp.Compare(a.Severity, b.Severity), cmp.Compare(file(a), file(b)), slices.Compare(place(a), place(b)))
	})
	return slices.CompactFunc(sorted, func(a, b *Diagnostic) bool { return a.Range == b.Range && a.Message == b.Message })
}

// String returns what Print writes.
func (l List) String() string {
	var text strings.Builder
	l.Print(&text)
	return text.String()
}

// Error makes a List an error; its text is what Print writes, less the last line end.
func (l List) Error() string { return strings.TrimSuffix(l.String(), "\n") }

// FromError converts an error, such as one from the file system, to a List. A nil error gives an empty List.
func FromError(err error) List {
	if err == nil {
		return nil
	}
	if list, ok := err.(List); ok {
		return list
	}
	return List{{Message: err.Error()}}
}
