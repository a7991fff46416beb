package serve

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/rulegen/rulegen/cmd/rulegen/internal/runner"
	"github.com/rulegen/rulegen/cmd/rulegen/internal/runner/driver"
	"github.com/rulegen/rulegen/cmd/rulegen/pipeline"
	"github.com/rulegen/rulegen/frontend/load"
	"github.com/rulegen/rulegen/frontend/syntax"
	"github.com/rulegen/rulegen/ir"
)

type chatArgs struct {
	Name  string
	Build string // from the reply to the chat's first move; "" in that move itself
	driver.Move
}

type played struct {
	driver.Turn
	Build string `json:"build"` // identifies the program in which the chat runs
	Rules string `json:"rules"` // in the reply to the first move, the result of [Server.rulesVersion]
}

// chat runs one step of a flow. The flow's state stays in the running program between requests.
// Replaying the conversation instead would repeat the flow's Go calls, and their side effects.
// So only the first move may build a program, and later moves find it again whatever has changed.
func (s *Server) chat(ctx context.Context, w *workspace, args chatArgs) (reply played, _ error) {
	release, err := s.flows.acquire(ctx)
	if err != nil {
		return reply, err
	}
	defer release()
	reply.Build = args.Build
	if args.Do == driver.Start {
		reply.Build = w.stamp
		reply.Rules, _ = s.rulesVersion(ctx, w, struct{}{}) // Building the flow reports errors in the rules.
	}
	flow, err := cachedProgram(s.flows, func() (*runner.Exchange, error) {
		if args.Do != driver.Start {
			return nil, errors.New("this chat is over, since too many others were started after it")
		}
		subject, _, err := findFlow(ctx, w, args.Name)
		if err != nil {
			return nil, err
		}
		return runner.Open(ctx, subject, printToTerminal)
	}, w.folder, args.Name, reply.Build)
	if err != nil {
		return reply, err
	}
	err = withTimeout(ctx, s.timeout, func(ctx context.Context) (err error) {
		reply.Turn, err = flow.Play(ctx, args.Move, true)
		return err
	})
	return reply, err
}

func findFlow(ctx context.Context, w *workspace, name string) (*runner.Subject, *ir.Flow, error) {
	subject, err := w.find(ctx, name, pipeline.Options{Overlay: w.overlay})
	if err != nil {
		return nil, nil, err
	}
	flow, ok := subject.Decl.(*ir.Flow)
	if !ok {
		return nil, nil, fmt.Errorf("%s is not a flow", name)
	}
	return subject, flow, nil
}

// rulesVersion returns a hash of the rules that a chat in the request's folder can run: the
// declarations and tables of that folder and of the folders that it imports. Adding a test, or
// saving a draft, leaves the hash as it is. Rules with syntax errors have no version.
func (s *Server) rulesVersion(ctx context.Context, w *workspace, _ struct{}) (string, error) {
	hash, config := sha256.New(), pipeline.LoadConfig(ctx, w.overlay)
	for _, dir := range withImported(w.folder, config) {
		pkg, problems := load.Read(dir, config)
		if problems.HasErrors() {
			return "", problems
		}
		for _, file := range pkg.Files {
			for _, decl := range file.Decls {
				if _, isTest := decl.(*syntax.Test); !isTest {
					fmt.Fprintf(hash, "%q", decl.Span().Text())
				}
			}
			for _, input := range file.Inputs {
				content, _ := w.overlay.ReadFile(filepath.Join(dir, filepath.FromSlash(input.Value))) // A missing file counts as empty.
				if text, err := decode(content); err == nil {
					content = []byte(lineEnd.ReplaceAllString(text, "\n")) // as a draft has it
				}
				fmt.Fprint(hash, versionOf(content))
			}
		}
	}
	return fmt.Sprintf("%x", hash.Sum(nil)), nil
}
