package main

import (
	"fmt"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/term"

	"github.com/rulegen/rulegen/frontend/diag"
)

const (
	progressDelay    = 2 * time.Second // a quick run shows nothing
	progressInterval = 250 * time.Millisecond
)

// A progress keeps one line of the terminal saying what a long run is doing.
type progress struct {
	activity atomic.Pointer[string]
	done     chan struct{}
	painter  sync.WaitGroup
}

// startProgress shows progress on standard error, if that is a terminal, until stop is called.
func startProgress() *progress {
	p := &progress{done: make(chan struct{})}
	p.set("starting")
	if term.IsTerminal(int(os.Stderr.Fd())) {
		p.painter.Go(p.paint)
	}
	return p
}

func (p *progress) set(activity string) { p.activity.Store(&activity) }

// stop clears the line.
func (p *progress) stop() {
	close(p.done)
	p.painter.Wait()
}

// paint uses only carriage returns, which every terminal understands.
func (p *progress) paint() {
	start, shown := time.Now(), 0
	for wait := progressDelay; ; wait = progressInterval {
		select {
		case <-p.done:
			if shown > 0 {
				fmt.Fprintf(os.Stderr, "\r%*s\r", shown, "")
			}
			return
		case <-time.After(wait):
		}
		line := []rune(fmt.Sprintf("rulegen: %.0fs: %s", time.Since(start).Seconds(), *p.activity.Load()))
		columns, _, _ := term.GetSize(int(os.Stderr.Fd()))
		for columns > 1 && diag.Width(string(line)) >= columns {
			line = line[:len(line)-1]
		}
		width := diag.Width(string(line))
		fmt.Fprintf(os.Stderr, "\r%s%*s", string(line), max(shown-width, 0), "")
		shown = width
	}
}
