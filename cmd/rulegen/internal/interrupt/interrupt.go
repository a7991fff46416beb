// Package interrupt lets a command clean up, or finish writing its files, before a signal ends it.
package interrupt

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// Signals are the signals that ask a program to end.
var Signals = []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP}

// Postpone calls run. A signal that arrives meanwhile ends the program only after run has returned.
func Postpone(run func() error) error {
	returned := make(chan struct{})
	defer beforeExit(func() { <-returned })()
	defer close(returned)
	return run()
}

// gracePeriod is long enough to stop a go command and delete temporary files, and short enough
// that Ctrl+C feels immediate during a long computation that does not watch its context.
const gracePeriod = 500 * time.Millisecond

// Cancel calls run with a context that a signal cancels. The signal then ends the program, as soon
// as run has returned or after a short grace period.
func Cancel(run func(context.Context) error) error {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	returned := make(chan struct{})
	defer beforeExit(func() {
		cancel()
		select {
		case <-returned:
		case <-time.After(gracePeriod):
		}
	})()
	defer close(returned)
	return run(ctx)
}

// beforeExit catches the first signal, calls cleanUp, and then sends the signal again, so that the
// parent process sees how the program ended. Calling stop restores the default handling.
func beforeExit(cleanUp func()) (stop func()) {
	caught, handled := make(chan os.Signal, 1), make(chan struct{})
	for _, s := range Signals {
		if !signal.Ignored(s) {
			signal.Notify(caught, s)
		}
	}
	go func() {
		defer close(handled)
		received, ok := <-caught
		if !ok {
			return
		}
		cleanUp()
		signal.Stop(caught)
		self, _ := os.FindProcess(os.Getpid())
		err := self.Signal(received)
		if err != nil { // Windows cannot send these signals.
			os.Exit(1)
		}
		time.Sleep(time.Second) // The signal ends the program by then, unless other code also catches it.
	}()
	return func() {
		signal.Stop(caught)
		close(caught)
		<-handled
	}
}
