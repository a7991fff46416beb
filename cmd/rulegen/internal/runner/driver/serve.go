package driver

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"reflect"
)

// A program for a rule lives on, and answers one batch of input after another. A batch is a line
// with the JSON of a Request, and then chunks, each a line with a size and as many bytes; the last
// is empty. Each Reply is Mark and a line of JSON. Any other output is that of the user's Go.

// Mark starts a reply.
const Mark = "\x00rulegen\x00"

// A Request says how to read a batch, and what to tell of it.
type Request struct {
	Table         bool // it is a Row on each line, and not JSON values
	Typed         bool // a person is typing it
	Whole         bool // an array is one value
	IgnoreUnknown bool
	Explain       bool // the program must have been compiled for it
	Result        bool // give the result as JSON too
	Cells         bool // and as cells, after a reply with Columns
	Echo          bool // give the input as cells
}

// A Reply is an answer, or else has Columns or Done.
type Reply struct {
	Answer
	Unread  *LineError      `json:",omitempty"` // why the input value could not be read
	Lacking json.RawMessage `json:",omitempty"` // in place of an answer, an input that needs reads to be checked
	Fired   []Firing        `json:",omitempty"`
	Input   []string        `json:",omitempty"` // with Columns, their names
	Cells   []Part          `json:",omitempty"`
	Columns []string        `json:",omitempty"` // the names of Cells
	Done    bool            `json:",omitempty"` // the batch has ended; with an Error, since none of it can be read
}

// Serve calls the generated function of a rule or rule set on each value of each batch.
// body does the same, but may take the addresses of the values. If checked, it asks before it reads
// a fact; read names the fields that it may read.
func (s *Session) Serve(function, body any, checked bool, read []string) {
	s.body, s.unchecked, s.gaps.read = reflect.ValueOf(body), !checked, map[string]bool{}
	for _, name := range read {
		s.gaps.read[name] = true
	}
	in := bufio.NewReader(s.in)
	s.reply = func(reply Reply) { s.send(reply) }
	for {
		line, err := in.ReadBytes('\n')
		s.request = Request{}
		if err != nil || json.Unmarshal(line, &s.request) != nil {
			return
		}
		batch := &chunks{in: in}
		s.in = batch
		done := Reply{Done: true}
		problem := s.rule(function)
		if problem != nil {
			done.Line, done.Error = problem.Line, problem.Message
		}
		s.send(done)
		_, _ = io.Copy(io.Discard, batch)
	}
}

func (s *Session) send(reply any) {
	text, _ := json.Marshal(reply) // a result is valid JSON already
	if len(Mark)+len(text) >= s.Out.Available() {
		s.Out.Flush() // so that what the user's Go prints does not land inside a reply
	}
	s.Out.Write(append(append([]byte(Mark), text...), '\n'))
}

// answerEach replies to each request, which is one JSON value.
func answerEach[Request, Reply any](s *Session, answer func(Request) Reply) {
	for requests := json.NewDecoder(s.in); ; {
		var request Request
		if requests.Decode(&request) != nil {
			return
		}
		s.send(answer(request))
		s.Out.Flush()
	}
}

// chunks reads the content of one batch.
type chunks struct {
	in   *bufio.Reader
	left int // of the current chunk; -1 after the last
}

func (c *chunks) Read(p []byte) (int, error) {
	if c.left == 0 {
		_, err := fmt.Fscanf(c.in, "%d\n", &c.left)
		if err != nil || c.left == 0 {
			c.left = -1
		}
	}
	if c.left < 0 {
		return 0, io.EOF
	}
	n, err := c.in.Read(p[:min(len(p), c.left)])
	c.left -= n
	return n, err
}
