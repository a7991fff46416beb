package regexp

// "rulegen record" builds this package with another file in place of this one. In an ordinary
// build, the compiler drops every call of the functions below.

// recording reports whether this is the build that "rulegen record" makes.
const recording = false

// recordCompile is called with each result of Compile and MustCompile.
func recordCompile(*Regexp) {}

// A timer measures one call of a method that searches.
type timer struct{}

// startTimer is called as a method of re begins to search a text of the given length in bytes.
func startTimer(re *Regexp, length int) timer { return timer{} }

// stop is called as the method returns.
func (timer) stop() {}
