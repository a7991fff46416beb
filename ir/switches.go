package ir

// Switches let a test choose the techniques that the compiler uses. Results never depend on them,
// and users get the zero value. Each pass and each technique of lowering declares its own name.
type Switches struct {
	// Off names the passes and techniques to leave out, whatever the input.
	Off map[string]bool
	// Force names the techniques to use wherever they are correct, even where they do not pay.
	// A tiny input then takes the code that is otherwise kept for large ones.
	Force map[string]bool
}
