package runner

import (
	"context"
	"io"

	"github.com/rulegen/rulegen/cmd/rulegen/internal/runner/driver"
	"github.com/rulegen/rulegen/ir"
)

// An Exchange runs a regex, regex set or flow. Only one goroutine may use it at a time.
// In each of its methods, ending the context stops the process, and with it every chat.
type Exchange struct {
	Generated map[string][]byte // the generated Go files of the package, by name
	decl      ir.Decl
	process   *process
}

// Open builds a subject that is a regex, regex set or flow. The exchange must be closed.
func Open(ctx context.Context, subject *Subject, config Config) (*Exchange, error) {
	program, err := subject.compile(exchangeMain(subject))
	if err != nil {
		return nil, err
	}
	process, err := subject.build(ctx, program, config)
	if err != nil {
		return nil, err
	}
	return &Exchange{program.generated, subject.Decl, process}, nil
}

// Close ends the process and deletes its files.
func (e *Exchange) Close() { e.process.close() }

// Match prints the matches of a regex or regex set in each line of input to [Config.Stdout]: as JSON if asJSON is set,
// and otherwise as text. It calls caughtUp whenever it has printed the matches of all the input so far,
// and stops if caughtUp returns false. With stream, a regex set searches the input as one text.
func (e *Exchange) Match(ctx context.Context, input Facts, asJSON, stream bool, caughtUp func() bool) error {
	write := func(w io.Writer) error { _, err := io.Copy(w, input.Text()); return err }
	for _, err := range e.process.ask(ctx, driver.Request{Result: asJSON, Stream: stream}, write) {
		if err != nil || !caughtUp() {
			return input.Place(err)
		}
	}
	return nil
}

// Mark returns the spans of the first matches of a regex or regex set in texts.
func (e *Exchange) Mark(ctx context.Context, texts []string) ([]driver.Marked, error) {
	reply, err := e.process.askOnce(ctx, driver.Request{Texts: texts}, nil)
	return reply.Marks, err
}

// Play takes one step of a flow. With explain, the turn includes the flow's variables.
func (e *Exchange) Play(ctx context.Context, move driver.Move, explain bool) (driver.Turn, error) {
	reply, err := e.process.askOnce(ctx, driver.Request{Move: &move, Explain: explain}, nil)
	if err != nil {
		return driver.Turn{}, err
	}
	return *reply.Turn, nil
}
