package driver

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"iter"
)

// A Client is the runner's end of the protocol. It sends one request at a time.
type Client struct {
	in      io.Writer
	out     *bufio.Reader
	printed io.Writer
}

// NewClient returns a client for a driver that reads from in and writes to out.
// Whatever else appears in out, such as what the user's Go prints, is copied to printed.
func NewClient(in io.Writer, out io.Reader, printed io.Writer) *Client {
	return &Client{in, bufio.NewReaderSize(out, bufferSize), printed}
}

// A CutShort is the error for a driver that stopped replying in the middle of a request.
type CutShort struct{ Err error }

func (e *CutShort) Error() string { return fmt.Sprint("the run was cut short: ", e.Err) }

// Ask sends a request, with the input that write produces, and yields the replies before the final
// Done. Each *Reply, and each of its lists, is valid until the next. If the caller stops early or gets an error, replies may be
// left unread, so the client must not be used again.
func (c *Client) Ask(request Request, write func(io.Writer) error) iter.Seq2[*Reply, error] {
	return func(yield func(*Reply, error) bool) {
		written := make(chan error, 1)
		go func() {
			_ = json.NewEncoder(c.in).Encode(request) // if the driver has exited, the read below reports that
			err := write(chunkWriter{c.in})
			_, _ = io.WriteString(c.in, "0\n")
			written <- err
		}()
		var frame fieldReader
		var reply Reply
		for {
			var err error
			if len(frame.rest) == 0 {
				frame.rest, err = c.readFrame()
			}
			if err == nil {
				err = frame.reply(&reply)
			}
			reply.More = len(frame.rest) > 0
			switch {
			case err != nil:
				yield(nil, &CutShort{err})
				return
			case reply.Done && reply.Unread != nil:
				yield(nil, reply.Unread)
				return
			case reply.Done:
				if err := <-written; err != nil {
					yield(nil, err)
				}
				return
			case !yield(&reply, nil):
				return
			}
		}
	}
}

// readFrame returns the content of the next frame. It copies any other output before the frame to c.printed.
func (c *Client) readFrame() ([]byte, error) {
	for {
		_, err := c.out.Peek(1)
		if err != nil {
			return nil, err
		}
		waiting, _ := c.out.Peek(c.out.Buffered())
		other := bytes.IndexByte(waiting, framePrefix[0]) // how many bytes cannot be part of a frame
		if other < 0 {
			other = len(waiting)
		} else if other == 0 {
			header, err := c.out.Peek(frameHeader)
			if err == nil && string(header[:len(framePrefix)]) == framePrefix {
				length := binary.LittleEndian.Uint64(header[len(framePrefix):])
				_, _ = c.out.Discard(frameHeader)
				content := make([]byte, length)
				_, err = io.ReadFull(c.out, content)
				return content, err
			}
			other = 1
		}
		_, _ = io.CopyN(c.printed, c.out, int64(other))
	}
}

// A chunkWriter turns each write into one chunk of the protocol, and never into the empty chunk that ends the input.
type chunkWriter struct{ io.Writer }

func (w chunkWriter) Write(p []byte) (int, error) {
	if len(p) == 0 {
		return 0, nil
	}
	_, err := fmt.Fprintf(w.Writer, "%d\n", len(p))
	if err != nil {
		return 0, err
	}
	return w.Writer.Write(p)
}
