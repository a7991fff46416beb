package runner

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
)

// An Exchange runs a regex, regex set or flow, for one goroutine at a time.
type Exchange struct {
	Generated map[string][]byte // the Go of its package, by name
	process   *process
}

// Open builds a subject that is a regex, regex set or flow. The exchange must be closed.
func Open(ctx context.Context, subject *Subject, config Config) (*Exchange, error) {
	main := &Main{Scope: subject.Program.Package}
	main.Answer(subject.Decl)
	program, err := subject.Compile(main)
	if err != nil {
		return nil, err
	}
	binary, err := program.Build(ctx)
	if err != nil {
		return nil, err
	}
	return &Exchange{program.Generated, &process{binary: binary, dir: subject.Package.Dir, config: config}}, nil
}

// Close ends the process and deletes its files.
func (e *Exchange) Close() { e.process.close() }

// Ask sends texts to a regex or set for its driver.Marked, or a driver.Move to a flow for its
// driver.Turn. Ending ctx stops a run that hangs, and with it every chat.
func (e *Exchange) Ask(ctx context.Context, request, reply any) error {
	p := e.process
	if p.cmd == nil {
		err := p.start()
		if err != nil {
			return err
		}
	}
	in, spare := p.in, context.AfterFunc(ctx, p.abort)
	go func() { _ = json.NewEncoder(in).Encode(request) }() // a process that has ended is noticed by its reader
	err := p.read(reply)
	if spare() && err == nil {
		return nil
	}
	ended := p.stop()
	return cmp.Or(ctx.Err(), fmt.Errorf("the run was cut short: %w", cmp.Or(ended, err)))
}
