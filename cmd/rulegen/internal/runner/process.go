package runner

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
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

	cmd   *exec.Cmd // nil while the process is not running
	in    io.Writer
	out   *bufio.Reader
	abort func() // kills the process and unblocks a read of out; any goroutine may call it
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
		p.cmd, p.in, p.out = cmd, in, bufio.NewReaderSize(out, 64<<10)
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

// ask sends a request, with the input that write produces, and yields the replies before the final Done.
// If the caller stops early or ctx ends, ask kills the process, whose unread replies would confuse the next request.
func (p *process) ask(ctx context.Context, request driver.Request, write func(io.Writer) error) iter.Seq2[driver.Reply, error] {
	return func(yield func(driver.Reply, error) bool) {
		if p.cmd == nil {
			err := p.start()
			if err != nil {
				yield(driver.Reply{}, err)
				return
			}
		}
		in, cancelAbort := p.in, context.AfterFunc(ctx, p.abort)
		complete := false
		defer func() {
			if !cancelAbort() || !complete {
				_ = p.stop()
			}
		}()
		written := make(chan error, 1)
		go func() {
			_ = json.NewEncoder(in).Encode(request) // if the process has exited, the read below reports that
			err := write(chunkWriter{in})
			_, _ = io.WriteString(in, "0\n")
			written <- err
		}()
		for {
			var reply driver.Reply
			err := p.read(&reply)
			switch {
			case err != nil: // the process died without a reply, for example because it ran out of memory
				yield(reply, cmp.Or(ctx.Err(), fmt.Errorf("the run was cut short: %w", cmp.Or(p.stop(), err))))
				return
			case reply.Done && reply.Unread != nil:
				yield(reply, reply.Unread)
				return
			case reply.Done:
				complete, err = true, <-written
				if err != nil {
					yield(reply, err)
				}
				return
			case !yield(reply, nil):
				return
			}
		}
	}
}

// askOnce sends a request that gets at most one reply besides the last, and returns that reply.
func (p *process) askOnce(ctx context.Context, request driver.Request, input []byte) (only driver.Reply, _ error) {
	for reply, err := range p.ask(ctx, request, func(w io.Writer) error { _, err := w.Write(input); return err }) {
		if err != nil {
			return only, err
		}
		only = reply
	}
	return only, nil
}

// read decodes the next reply. Any other output before the reply goes to config.Stdout.
func (p *process) read(reply *driver.Reply) (err error) {
	for err == nil {
		var line []byte
		line, err = p.out.ReadBytes('\n')
		printed, text, found := bytes.Cut(line, []byte(driver.ReplyPrefix))
		if len(printed) > 0 && p.config.Stdout != nil {
			_, _ = p.config.Stdout.Write(printed)
		}
		if found && err == nil {
			return json.Unmarshal(text, reply)
		}
	}
	return err
}

// A chunkWriter turns each write into one chunk of the protocol, and never into the empty chunk that ends the input.
type chunkWriter struct{ io.Writer }

func (w chunkWriter) Write(p []byte) (int, error) {
	if len(p) == 0 {
		return 0, nil
	}
	_, err := fmt.Fprintf(w.Writer, "%d\n%s", len(p), p)
	if err != nil {
		return 0, err
	}
	return len(p), nil
}
