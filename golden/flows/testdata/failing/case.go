package failing

type Verdict int

const (
	Cleared Verdict = iota
	Guilty
)

type Case struct{ Score int }

var calls int

// Calls counts its own calls, so that a test can see that explaining a failure evaluates nothing
// twice.
func Calls() int {
	calls++
	return calls
}
