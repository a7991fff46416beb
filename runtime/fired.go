package rulegen

// Fired names a rule that held, as the Explain function of a rule set reports it.
type Fired struct {
	Rule string // its label, or "" where it has none
	File string
	Line int
}

// NoRule is the rule number that says that no rule held.
const NoRule = -1

// Label is the label and the source position of one rule.
type Label struct {
	Rule string
	Line int
	File string // "" if the rule is in Labels.File
}

// Labels describes the rules of one set, which are numbered from 0 in their written order.
type Labels struct {
	File   string
	Rules  []Label
	Sheets []Sheet // in order; listed only where a trace must tell the sheets of a workbook apart
}

// Sheet says that the rules from number From up to the next Sheet are rows of the sheet Name, or of none if Name is "".
type Sheet struct {
	From int
	Name string
}

// Fired returns the label and position of each rule whose number is given. It skips NoRule.
func (l *Labels) Fired(rules ...int) []Fired {
	var fired []Fired
	for _, rule := range rules {
		if rule != NoRule {
			fired = append(fired, Fired{Rule: l.Rules[rule].Rule, File: l.fileOf(rule), Line: l.Rules[rule].Line})
		}
	}
	return fired
}

// Describe returns the label, the file, the sheet and the line of the rule that has this number.
func (l *Labels) Describe(rule int) (label, file, sheet string, line int) {
	for _, s := range l.Sheets {
		if s.From <= rule {
			sheet = s.Name
		}
	}
	return l.Rules[rule].Rule, l.fileOf(rule), sheet, l.Rules[rule].Line
}

// Fail returns an *Error with the label and position of the rule that has this number.
func (l *Labels) Fail(rule int, cause error) error {
	return Fail(l.fileOf(rule), l.Rules[rule].Line, l.Rules[rule].Rule, cause)
}

func (l *Labels) fileOf(rule int) string {
	if file := l.Rules[rule].File; file != "" {
		return file
	}
	return l.File
}

// Firings collects the numbers of the rules that held. A nil *Firings collects nothing.
type Firings []int

// Note records that a rule held.
func (f *Firings) Note(rule int) {
	if f != nil {
		f.add(rule)
	}
}

// add appends rule to f. It is never inlined, which keeps Note small enough to be inlined.
//
//go:noinline
func (f *Firings) add(rule int) { *f = append(*f, rule) }
