package traced

type Trip struct {
	Age, Km int
	Stops   []string
}

// Reopen changes a list in place after a rule has tested it.
func (t *Trip) Reopen() bool {
	t.Stops[0] = "centre"
	return true
}
