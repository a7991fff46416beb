package guarded

// Order has two facts that an index must not read early: rules use Text, which is costly to scan,
// and the map Flags only after they have tested Ready.
type Order struct {
	Ready bool
	Text  string
	Flags map[string]int
	Next  string
}

// Advance sets Text to Next, and returns false so that later rules are tried.
func (o *Order) Advance() bool {
	o.Text = o.Next
	return false
}
