package load

import (
	"os"
	"os/signal"
	"syscall"
	"time"
)

// Interrupts are the signals that ask a program to end.
var Interrupts = []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP}

// OnInterrupt makes an interrupt call cleanUp before it takes effect, until stop is called.
func OnInterrupt(cleanUp func()) (stop func()) {
	caught, handled := make(chan os.Signal, 1), make(chan struct{})
	for _, interrupt := range Interrupts {
		if !signal.Ignored(interrupt) {
			signal.Notify(caught, interrupt)
		}
	}
	go func() {
		defer close(handled)
		interrupt, ok := <-caught
		if !ok {
			return
		}
		cleanUp()
		signal.Stop(caught)
		self, _ := os.FindProcess(os.Getpid())
		err := self.Signal(interrupt)
		if err != nil { // as on Windows
			os.Exit(1)
		}
		time.Sleep(time.Second) // it ends the program by then, unless another part listens for it
	}()
	return func() {
		signal.Stop(caught)
		close(caught)
		<-handled
	}
}
