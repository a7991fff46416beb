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
	"os/exec"
	"time"

	"github.com/rulegen/rulegen/cmd/rulegen/internal/runner/driver"
)

// A process is a built program that answers requests. It is started when needed, so also after it was stopped.
type process struct {
	binary Binary
	dir    string
	config Config

	cmd   *exec.Cmd // nil unless it runs
	in    io.Writer
	out   *bufio.Reader
	abort func() // kills it and ends a read, from any goroutine
}

func (p *process) start() error {
	cmd := exec.Command(string(p.binary))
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
			_ = out.Close() // a program that it started may hold the other end
		}
	}
	return err
}

// stop ends the process, if it runs, and returns how it ended.
func (p *process) stop() error {
	cmd := p.cmd
	if cmd == nil {
		return nil
	}
	p.cmd = nil
	_ = cmd.Process.Kill() // it may have ended
	return cmd.Wait()
}

func (p *process) close() {
	if p != nil {
		_ = p.stop()
		p.binary.Remove()
	}
}

// ask yields the replies to a batch that write produces. Unless they are read to their end, the process is stopped.
func (p *process) ask(ctx context.Context, request driver.Request, write func(io.Writer) error) iter.Seq2[driver.Reply, error] {
	return func(yield func(driver.Reply, error) bool) {
		if p.cmd == nil {
			err := p.start()
			if err != nil {
				yield(driver.Reply{}, err)
				return
			}
		}
		in, spare := p.in, context.AfterFunc(ctx, p.abort)
		complete := false
		defer func() {
			if !spare() || !complete {
				_ = p.stop()
			}
		}()
		written := make(chan error, 1)
		go func() {
			_ = json.NewEncoder(in).Encode(request) // a process that has ended is noticed by its reader
			err := write(chunkWriter{in})
			_, _ = io.WriteString(in, "0\n")
			written <- err
		}()
		for {
			var reply driver.Reply
			err := p.read(&reply)
			switch {
			case err != nil: // such as for lack of memory, which the program cannot say itself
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

// read decodes the next reply, and passes on the output before it.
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
