package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/term"

	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/ir"
)

const (
	progressDelay    = 2 * time.Second // a quick run shows nothing
	progressInterval = 250 * time.Millisecond
)

// A progress shows on one line of the terminal what a long run is doing.
type progress struct {
	activity atomic.Pointer[string]
	// how many inputs have been answered; if any have, the count is shown in place of activity
	inputs atomic.Int64
	stop   func() // clears the line, and may be called again

	mu      sync.Mutex
	shown   int  // the width of the progress line that is on the screen
	midLine bool // other output has left a line unfinished
}

// startProgress shows progress on standard error, if that is a terminal, until stop is called.
func startProgress() *progress {
	var painter sync.WaitGroup
	done := make(chan struct{})
	p := &progress{stop: sync.OnceFunc(func() {
		close(done)
		painter.Wait()
	})}
	p.set("starting")
	if term.IsTerminal(int(os.Stderr.Fd())) {
		painter.Go(func() { p.paint(done) })
	}
	return p
}

func (p *progress) set(activity string) { p.activity.Store(&activity) }

func (p *progress) count(inputs int) { p.inputs.Store(int64(inputs)) }

// above returns a writer to file that first erases the progress line, so that the two outputs do
// not mix.
func (p *progress) above(file *os.File) io.Writer {
	if !term.IsTerminal(int(file.Fd())) {
		return file
	}
	return terminalWriter{p, file}
}

type terminalWriter struct {
	*progress
	file *os.File
}

func (w terminalWriter) Write(text []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.replace("")
	w.midLine = !bytes.HasSuffix(text, []byte("\n"))
	return w.file.Write(text)
}

func (p *progress) paint(done <-chan struct{}) {
	start := time.Now()
	for wait := progressDelay; ; wait = progressInterval {
		select {
		case <-done:
			p.show("")
			return
		case <-time.After(wait):
		}
		activity := *p.activity.Load()
		if inputs := p.inputs.Load(); inputs > 0 {
			activity = ir.Counted(int(inputs), "input") + " so far"
		}
		line := []rune(fmt.Sprintf("rulegen: %.0fs: %s", time.Since(start).Seconds(), activity))
		columns, _, _ := term.GetSize(int(os.Stderr.Fd()))
		for columns > 1 && diag.Width(string(line)) >= columns {
			line = line[:len(line)-1]
		}
		p.show(string(line))
	}
}

func (p *progress) show(line string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.replace(line)
}

// replace overwrites the progress line with line. It uses only carriage returns and spaces, which
// every terminal understands.
func (p *progress) replace(line string) {
	if width := diag.Width(line); !p.midLine && width+p.shown > 0 {
		fmt.Fprintf(os.Stderr, "\r%*s\r%s", p.shown, "", line)
		p.shown = width
	}
}
