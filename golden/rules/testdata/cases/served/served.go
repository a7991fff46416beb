// Package served tests traces and services, on Go types and on own types.
package served

type Verdict int

const (
	Accept Verdict = iota
	Refuse
)

type Buyer struct {
	Name  string
	Debt  int
	Notes *string
	Tags  []string
}

func crash(name string) bool { panic("cannot check " + name) }

func rename(b *Buyer) bool {
	*b.Notes, b.Tags[0] = "changed", "changed"
	return true
}
