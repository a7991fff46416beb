package runner

import (
	"cmp"
	"context"
	"errors"
	"io"
	"iter"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/rulegen/rulegen/cmd/rulegen/internal/runner/driver"
)

// A process is a built program that answers requests. A request starts it if it is not running, even after it was stopped.
type process struct {
	executable string // in a temporary folder of its own
	dir        string // the working folder
	config     Config

	cmd    *exec.Cmd // nil while the process is not running
	client *driver.Client
	abort  func() // kills the process and unblocks a read by client; any goroutine may call it
}

func (p *process) start() error {
	cmd := exec.Command(p.executable)
	cmd.Dir, cmd.Stderr, cmd.WaitDelay = p.dir, p.config.Stderr, time.Second
	in, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	err = cmd.Start()
	if err == nil {
		p.cmd, p.client = cmd, driver.NewClient(in, out, cmp.Or(p.config.Stdout, io.Discard))
		p.abort = func() {
			_ = cmd.Process.Kill()
			_ = out.Close() // killing is not enough if a child of the process still holds the pipe open
		}
	}
	return err
}

// stop kills the process if it is running, and returns its exit status as an error.
func (p *process) stop() error {
	cmd := p.cmd
	if cmd == nil {
		return nil
	}
	p.cmd = nil
	_ = cmd.Process.Kill() // fails if the process has already exited
	return cmd.Wait()
}

// close stops the process and deletes its executable. p may be nil.
func (p *process) close() {
	if p != nil {
		_ = p.stop()
		os.RemoveAll(filepath.Dir(p.executable))
	}
}

// ask is [driver.Client.Ask] on the process. If the caller stops early, gets an error, or ctx ends, ask
// kills the process, whose unread replies would confuse the next request.
func (p *process) ask(ctx context.Context, request driver.Request, write func(io.Writer) error) iter.Seq2[*driver.Reply, error] {
	return func(yield func(*driver.Reply, error) bool) {
		if p.cmd == nil {
			err := p.start()
			if err != nil {
				yield(nil, err)
				return
			}
		}
		cancelAbort, complete := context.AfterFunc(ctx, p.abort), false
		defer func() {
			if !cancelAbort() || !complete {
				_ = p.stop()
			}
		}()
		for reply, err := range p.client.Ask(request, write) {
			if cut, ok := errors.AsType[*driver.CutShort](err); ok { // for example, the process ran out of memory
				cut.Err = cmp.Or(p.stop(), cut.Err)
				err = cmp.Or(ctx.Err(), err)
			}
			if !yield(reply, err) || err != nil {
				return
			}
		}
		complete = true
	}
}

// askOnce sends a request that gets at most one reply besides the last, and returns that reply.
func (p *process) askOnce(ctx context.Context, request driver.Request, input []byte) (only driver.Reply, _ error) {
	for reply, err := range p.ask(ctx, request, func(w io.Writer) error { _, err := w.Write(input); return err }) {
		if err != nil {
			return only, err
		}
		only = *reply
	}
	return only, nil
}
