package serve

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/rulegen/rulegen/cmd/rulegen/internal/runner"
)

// maxPrograms is the size of the cache of built programs. It is enough for each view of the page to
// keep its latest program, and for Compare to keep two.
const maxPrograms = 6

// programs is a cache of the most recently used built programs, each with its running process. One
// request at a time may use it: see [programs.acquire].
type programs struct {
	// turn is the lock, which is held while it contains a value. It is a channel so that a
	// request can stop waiting for it.
	turn chan struct{}
	kept []keptProgram // ordered from the least to the most recently used
}

type keptProgram struct {
	key string
	closer
}

type closer interface{ Close() }

// printToTerminal sends whatever the user's Go code prints to the terminal in which the server
// runs.
var printToTerminal = runner.Config{Stdout: os.Stderr, Stderr: os.Stderr}

func newPrograms() *programs { return &programs{turn: make(chan struct{}, 1)} }

// acquire waits until no other request is using the cache, or until ctx ends. The caller must call
// release when it is done with its programs.
func (p *programs) acquire(ctx context.Context) (release func(), _ error) {
	select {
	case p.turn <- struct{}{}:
		return func() { <-p.turn }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (p *programs) close() {
	p.turn <- struct{}{}
	for _, program := range p.kept {
		program.Close()
	}
}

// cachedProgram returns the program that is cached under key, or else builds and caches it, closing
// the least recently used one if the cache is full. The key must cover everything that the program
// is built from.
func cachedProgram[P closer](p *programs, build func() (P, error), key ...string) (program P, err error) {
	wanted := fmt.Sprintf("%T %q", program, key)
	if i := slices.IndexFunc(p.kept, func(k keptProgram) bool { return k.key == wanted }); i >= 0 {
		program = p.kept[i].closer.(P)
		p.kept = slices.Delete(p.kept, i, i+1)
	} else if program, err = build(); err != nil {
		return program, err
	}
	p.kept = append(p.kept, keptProgram{wanted, program})
	if len(p.kept) > maxPrograms {
		p.kept[0].Close()
		p.kept = slices.Delete(p.kept, 0, 1)
	}
	return program, nil
}

// withTimeout calls run with a context that ends after limit, and explains the error if run fails
// because of that.
func withTimeout(ctx context.Context, limit time.Duration, run func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	err := run(ctx)
	if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return fmt.Errorf("the run was stopped, since it had not finished after %v", limit)
	}
	return err
}
