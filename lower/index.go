package lower

// tryIndexed writes into f the code that tries the rules that an index selects, and reports
// whether it did. If not, every rule is tried in order.
func (s *ruleSet) tryIndexed(f *function) bool { return false }
