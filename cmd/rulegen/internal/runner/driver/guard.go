package driver

import (
	"fmt"
	"os"

	"github.com/rulegen/rulegen/runtime/invoke"
)

// guard calls work, which may run the user's Go, and returns the error for its panic, or nil.
//
// If the user's Go calls runtime.Goexit, guard ends the process, as a call of os.Exit there would. Nothing
// can keep the goroutine alive, and without the goroutine the runner would wait for its reply for ever.
func guard(work func()) (failure *invoke.Panic) {
	returned := false
	defer func() {
		if value := recover(); value != nil {
			failure = &invoke.Panic{Value: value}
		} else if !returned {
			fmt.Fprintln(os.Stderr, "Go code called runtime.Goexit, so the run cannot go on; return an error instead")
			os.Exit(1)
		}
	}()
	work()
	returned = true
	return nil
}
