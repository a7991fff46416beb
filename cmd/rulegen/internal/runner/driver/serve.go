package driver

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"

	"github.com/rulegen/rulegen/runtime/trace"
)

// The runner and the driver use one protocol, over the driver's standard input and output, for rules,
// regexes and flows alike. The driver stays alive and handles one request after another.
//
// The runner writes a line with the JSON of a [Request], and then the request's input in chunks. A chunk is
// a line with a byte count, followed by that many bytes. An empty chunk ends the input:
//
//	{"Result":true}
//	11
//	{"Age": 7}
//	0
//
// The driver writes any number of replies, and then one with Done set. A reply is [ReplyPrefix] and a line
// with the JSON of a [Reply]. All other output is for the user: what their Go code printed, or the matches of a regex.

// ReplyPrefix starts each reply, and tells it apart from what the user's Go code prints.
const ReplyPrefix = "\x00rulegen\x00"

// A Request says how to read the input that follows it, and what the replies should contain.
type Request struct {
	Table         bool // each line of the input is the JSON of a [Row], and not an input value
	Typed         bool // a person is typing the input, so the driver must not wait to read ahead
	Whole         bool // a JSON array is one input value, and not a list of them
	IgnoreUnknown bool // skip fields and columns that the parameters do not have
	Explain       bool // give the steps of a rule, which must be built with them, or the variables of a flow
	Result        bool // give each result as JSON too
	Cells         bool // give each result as cells too, after one reply that names the columns
	Echo          bool // give each input value back as cells

	Texts []string `json:",omitempty"` // for a regex or regex set: reply with the Marks in these texts
	Move  *Move    `json:",omitempty"` // for a flow: take this step, and reply with its Turn
}

// A Reply is one message from the driver. Most replies carry the Answer to one input value.
type Reply struct {
	Answer
	// Unread says why the input value, or with Done the whole input, could not be read.
	Unread *LineError `json:",omitempty"`
	// Cause is the reason for a failed evaluation, without the positions and labels that Answer.Error includes.
	Cause string `json:",omitempty"`
	// Incomplete replaces the answer when rules that do not check for missing facts are given an input
	// value that lacks one. It holds that value, for the runner to pass to rules that do check.
	Incomplete json.RawMessage `json:",omitempty"`

	Fired   []trace.Firing `json:",omitempty"`
	Input   []string       `json:",omitempty"` // the input value as cells or, together with Columns, their names
	Cells   []Part         `json:",omitempty"` // the result as cells
	Columns []string       `json:",omitempty"` // the names of the Cells of the replies to come
	Marks   []Marked       `json:",omitempty"`
	Turn    *Turn          `json:",omitempty"`
	Done    bool           `json:",omitempty"` // this is the last reply to the request
}

// serve calls handle for each request on standard input, and exits when the runner closes that. handle finds the
// request in s.request and its input in s.in. It returns nil unless a problem keeps it from reading the input.
func (s *Session) serve(handle func() *LineError) {
	s.out, s.reply = bufio.NewWriterSize(os.Stdout, 64<<10), s.send
	in := bufio.NewReaderSize(flushingReader{os.Stdin, s.out}, 64<<10)
	for {
		line, err := in.ReadBytes('\n')
		s.request = Request{}
		if err != nil || json.Unmarshal(line, &s.request) != nil {
			os.Exit(0)
		}
		input := &chunkReader{in: in}
		s.in = input
		s.send(Reply{Done: true, Unread: handle()})
		_, _ = io.Copy(io.Discard, input)
	}
}

func (s *Session) send(reply Reply) {
	text := marshal(reply)
	if len(ReplyPrefix)+len(text) >= s.out.Available() {
		s.out.Flush() // so that the reply is one write, and nothing that the user's Go prints can split it
	}
	s.out.Write(append(append([]byte(ReplyPrefix), text...), '\n'))
}

// A flushingReader flushes out before each read of in, so that no reply stays buffered while the driver waits for input.
type flushingReader struct {
	in  io.Reader
	out *bufio.Writer
}

func (r flushingReader) Read(p []byte) (int, error) {
	err := r.out.Flush()
	if err != nil {
		return 0, err
	}
	return r.in.Read(p)
}

// A chunkReader reads the input of one request, and reports io.EOF at the empty chunk that ends it.
type chunkReader struct {
	in   *bufio.Reader
	left int // the unread bytes of the current chunk, or -1 after the last chunk
}

func (c *chunkReader) Read(p []byte) (int, error) {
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
