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

// maxPrograms is enough for each view to keep its own, and Compare its two.
const maxPrograms = 6

// programs are those built last, with their processes. One request at a time has them.
type programs struct {
	turn chan struct{}
	kept []keptProgram // the one used last is last
}

type keptProgram struct {
	key string
	closer
}

type closer interface{ Close() }

// terminal gets what the user's Go prints.
var terminal = runner.Config{Stdout: os.Stderr, Stderr: os.Stderr}

func newPrograms() *programs { return &programs{turn: make(chan struct{}, 1)} }

// take waits for the request's turn.
func (p *programs) take(ctx context.Context) (release func(), _ error) {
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

// obtain returns the program that was built for the same key, or builds it. The key holds all that it is made from.
func obtain[P closer](p *programs, build func() (P, error), key ...string) (program P, err error) {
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

// within calls run, and ends its context after limit.
func within(ctx context.Context, limit time.Duration, run func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	err := run(ctx)
	if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return fmt.Errorf("the run was stopped, since it had not finished after %v", limit)
	}
	return err
}
