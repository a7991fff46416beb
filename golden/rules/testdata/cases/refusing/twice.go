package refusing

// twice hides the overlaps of Fare until it runs.
func twice(n int) int { return 2 * n }
