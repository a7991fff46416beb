package serve

import (
	"context"
	"fmt"

	"github.com/rulegen/rulegen/cmd/rulegen/internal/runner"
	"github.com/rulegen/rulegen/cmd/rulegen/internal/runner/driver"
	"github.com/rulegen/rulegen/cmd/rulegen/pipeline"
	"github.com/rulegen/rulegen/ir"
)

type chatArgs struct {
	Name string
	driver.Move
}

// chat runs one step of a flow. The flow's state stays in the running program between requests.
// Replaying the conversation instead would repeat the flow's Go calls, and their side effects.
func (s *Server) chat(ctx context.Context, w *workspace, args chatArgs) (turn driver.Turn, _ error) {
	release, err := s.programs.acquire(ctx)
	if err != nil {
		return turn, err
	}
	defer release()
	flow, err := cachedProgram(s.programs, func() (*runner.Exchange, error) {
		subject, err := runner.Find(ctx, w.folder, args.Name, pipeline.Options{Overlay: w.overlay})
		if err != nil {
			return nil, err
		} else if _, ok := subject.Decl.(*ir.Flow); !ok {
			return nil, fmt.Errorf("%s is not a flow", args.Name)
		}
		return runner.Open(ctx, subject, printToTerminal)
	}, w.folder, args.Name, w.stamp)
	if err != nil {
		return turn, err
	}
	err = withTimeout(ctx, s.timeout, func(ctx context.Context) (err error) {
		turn, err = flow.Play(ctx, args.Move, true)
		return err
	})
	return turn, err
}
