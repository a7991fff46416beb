package driver

import (
	"bufio"
	"encoding/binary"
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
// The driver writes any number of replies, and then one with Done set. They travel in frames: [framePrefix],
// a length in eight bytes, and then that many bytes of replies, in the binary form that wire.go describes.
// All other output is for the user: what their Go code printed, or the matches of a regex.

const (
	framePrefix = "\x00rulegen\x00" // tells a frame apart from what the user's Go code prints
	frameHeader = len(framePrefix) + 8
)

// bufferSize is how many bytes each end of the protocol reads at once. A pipe of Linux holds as many.
const bufferSize = 64 << 10

// A Request says how to read the input that follows it, and what the replies should contain.
type Request struct {
	Table         bool // the input is rows as from [AppendRow], and not JSON
	Typed         bool // a person is typing the input, so the driver must not wait to read ahead
	Whole         bool // a JSON array is one input value, and not a list of them
	IgnoreUnknown bool // skip fields and columns that the parameters do not have
	ByName        bool // a JSON object may hold the only parameter under its name, as the input of a rule with several does
	CheckKnown    bool // set [Reply.AllKnown]
	Explain       bool // give the steps of a rule, which must be built with them, or the variables of a flow
	Result        bool // give each result as JSON too
	Cells         bool // give each result as cells too, after one reply that names the columns
	Comparing     bool // set [Part.Exact], and give only the text of a result that JSON cannot hold, in place of an error
	Echo          bool // give each input value back as cells
	NoText        bool // leave out the text of each result
	Parallel      bool // evaluate on all cores even without [Session.Concurrent]
	Stream        bool // a regex set searches the input as one text, and not line by line

	Texts []string `json:",omitempty"` // for a regex or regex set: reply with the Marks in these texts
	Move  *Move    `json:",omitempty"` // for a flow: take this step, and reply with its Turn
}

// A Reply is one message from the driver. Most replies carry the Answer to one input value.
type Reply struct {
	Answer
	// Cause is the reason for a failed evaluation, without the positions and labels that Answer.Error includes.
	Cause string
	Fired []trace.Firing
	Input []string // the input value as cells or, together with Columns, their names
	Cells []Part   // the result as cells
	// AllKnown says that the input value is JSON that can be read even without [Request.IgnoreUnknown].
	AllKnown bool
	Details

	More bool // set by the [Client] if it has already received the next reply
}

// Details are the parts of a [Reply] that an ordinary answer does not have.
type Details struct {
	// Unread says why the input value, or with Done the whole input, could not be read.
	Unread *LineError `json:",omitempty"`
	// Incomplete replaces the answer when rules that do not check for missing facts are given an input
	// value that lacks one. It holds that value byte for byte, for the runner to pass to rules that do check.
	Incomplete []byte `json:",omitempty"`

	Columns []string `json:",omitempty"` // the names of the Cells of the replies to come
	Marks   []Marked `json:",omitempty"`
	Turn    *Turn    `json:",omitempty"`
	Done    bool     `json:",omitempty"` // this is the last reply to the request
}

func (d *Details) isEmpty() bool {
	return d.Unread == nil && d.Incomplete == nil && d.Columns == nil && d.Marks == nil && d.Turn == nil && !d.Done
}

// serve runs [Session.serveOn] on standard input and output, and exits when the runner closes the input.
func (s *Session) serve(handle func() *LineError) {
	s.serveOn(os.Stdin, os.Stdout, handle)
	os.Exit(0)
}

// serveOn calls handle for each request, until requests ends. handle finds the request in s.request and
// its input in s.in. It returns nil unless a problem keeps it from reading the input.
func (s *Session) serveOn(requests io.Reader, replies io.Writer, handle func() *LineError) {
	s.out = bufio.NewWriterSize(replies, bufferSize)
	in := bufio.NewReaderSize(requests, bufferSize)
	for {
		line, err := in.ReadBytes('\n')
		s.request = Request{}
		if err != nil || json.Unmarshal(line, &s.request) != nil {
			return
		}
		input := &chunkReader{in: in}
		s.in = input
		s.send(Reply{Details: Details{Done: true, Unread: handle()}})
		_, _ = io.Copy(io.Discard, input)
	}
}

// send sends one reply to the current request.
func (s *Session) send(reply Reply) { s.sendFrame(appendReply(beginFrame(nil), &reply)) }

// beginFrame overwrites buffer with the header of a frame, whose length [Session.sendFrame] fills in.
func beginFrame(buffer []byte) []byte {
	return binary.LittleEndian.AppendUint64(append(buffer[:0], framePrefix...), 0)
}

// sendFrame sends what [beginFrame] began. The frame is one write, so nothing that the user's Go prints can split it.
// If the runner has gone, the write fails, and the next read of the input ends the session.
func (s *Session) sendFrame(frame []byte) {
	binary.LittleEndian.PutUint64(frame[len(framePrefix):], uint64(len(frame)-frameHeader))
	_ = s.out.Flush()
	_, _ = s.out.Write(frame)
	_ = s.out.Flush()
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
