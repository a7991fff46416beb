package guarded

// Order has a text that is costly to work on, and a map, which are both unsafe until Ready.
type Order struct {
	Ready bool
	Text  string
	Flags map[string]int
	Next  string
}

// Advance replaces the text.
func (o *Order) Advance() bool {
	o.Text = o.Next
	return false
}
