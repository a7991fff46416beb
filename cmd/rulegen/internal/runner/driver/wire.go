package driver

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"unsafe"

	"github.com/rulegen/rulegen/runtime/cell"
	"github.com/rulegen/rulegen/runtime/trace"
)

// A batch sends a reply for each input value, and a Row for each row of a sheet. JSON would cost more than
// the rules do, so both have a binary form: their fields in order, with each number as a varint, and each
// string or list preceded by its length. Both ends are compiled from this file, so the form can change freely.

func appendNumber(out []byte, n int) []byte { return binary.AppendUvarint(out, uint64(n)) }

func appendText[Text ~string | ~[]byte](out []byte, text Text) []byte {
	return append(appendNumber(out, len(text)), text...)
}

func appendFlag(out []byte, set bool) []byte {
	if set {
		return append(out, 1)
	}
	return append(out, 0)
}

// A fieldReader takes fields off the front of a binary form. The strings that it returns share the
// memory of rest, which must therefore never change. After a field that is cut short, it returns zeros and has damaged set.
type fieldReader struct {
	rest    []byte
	damaged bool
}

func (r *fieldReader) number() (n int) {
	for i := range min(len(r.rest), binary.MaxVarintLen64) {
		n |= int(r.rest[i]&0x7f) << (7 * i)
		if r.rest[i] < 0x80 {
			r.rest = r.rest[i+1:]
			return n
		}
	}
	r.rest, r.damaged = nil, true
	return 0
}

// length reads the length of a string or list. Each byte or element takes at least one byte of r.rest.
func (r *fieldReader) length() int {
	n := r.number()
	if n < 0 || n > len(r.rest) {
		r.rest, r.damaged = nil, true
		return 0
	}
	return n
}

// bytes reads a string as bytes. It returns nil for an empty one.
func (r *fieldReader) bytes() []byte {
	n := r.length()
	if n == 0 {
		return nil
	}
	text := r.rest[:n:n]
	r.rest = r.rest[n:]
	return text
}

// text reads a string. Most strings are short enough for their length to be a single byte.
func (r *fieldReader) text() string {
	if rest := r.rest; len(rest) > 0 && rest[0] < 0x80 && int(rest[0]) < len(rest) {
		end := 1 + int(rest[0])
		r.rest = rest[end:]
		return view(rest[1:end])
	}
	return view(r.bytes())
}

// view returns text as a string without copying it. text must not change while the string is in use.
func view(text []byte) string { return unsafe.String(unsafe.SliceData(text), len(text)) }

// byte reads a field that is always one byte long.
func (r *fieldReader) byte() byte {
	if len(r.rest) == 0 {
		r.damaged = true
		return 0
	}
	b := r.rest[0]
	r.rest = r.rest[1:]
	return b
}

func (r *fieldReader) flag() bool { return r.byte() != 0 }

// rareFields holds the fields of a [Reply] that most replies lack. They travel as JSON.
type rareFields struct {
	Details
	Explain []*trace.Step   `json:",omitempty"`
	Exact   json.RawMessage `json:",omitempty"`
}

// appendReply appends the binary form of reply to out.
func appendReply(out []byte, reply *Reply) []byte {
	out = appendFlag(appendNumber(out, reply.Line), reply.AllKnown)
	out = appendText(appendText(out, reply.Result), reply.Text)
	out = appendText(appendText(out, reply.Error), reply.Cause)
	out = appendNumber(out, len(reply.Fired))
	for _, firing := range reply.Fired {
		out = appendNumber(appendNumber(out, firing.Set), firing.Rule+1) // an `otherwise` is rule -1
	}
	out = appendNumber(out, len(reply.Input))
	for _, text := range reply.Input {
		out = appendText(out, text)
	}
	out = appendNumber(out, len(reply.Cells))
	for _, part := range reply.Cells {
		out = appendText(appendFlag(appendText(out, part.Text), part.Number), part.Exact)
	}
	if reply.Details.isEmpty() && reply.Explain == nil && reply.Exact == nil {
		return appendText(out, "")
	}
	return appendText(out, marshal(rareFields{reply.Details, reply.Explain, reply.Exact}))
}

// errDamaged is the error for replies that cannot be decoded.
var errDamaged = errors.New("another process wrote into the middle of the answers")

// reply reads what [appendReply] wrote into *reply, and reuses the memory of its lists.
func (r *fieldReader) reply(reply *Reply) error {
	reply.Line, reply.AllKnown, reply.Result = r.number(), r.flag(), r.bytes()
	reply.Details, reply.Explain, reply.Exact = Details{}, nil, nil
	reply.Text, reply.Error, reply.Cause = r.text(), r.text(), r.text()
	reply.Fired, reply.Input, reply.Cells = reply.Fired[:0], reply.Input[:0], reply.Cells[:0]
	for range r.length() {
		reply.Fired = append(reply.Fired, trace.Firing{Set: r.number(), Rule: r.number() - 1})
	}
	for range r.length() {
		reply.Input = append(reply.Input, r.text())
	}
	for range r.length() {
		reply.Cells = append(reply.Cells, Part{r.text(), r.flag(), r.text()})
	}
	if text := r.bytes(); text != nil {
		var rare rareFields
		if json.Unmarshal(text, &rare) != nil {
			return errDamaged
		}
		reply.Details, reply.Explain, reply.Exact = rare.Details, rare.Explain, rare.Exact
	}
	if r.damaged {
		return errDamaged
	}
	return nil
}

// AppendRow appends to out the binary form of row, preceded by its length in four bytes.
func AppendRow(out []byte, row Row) []byte {
	start := len(out)
	out = appendNumber(appendNumber(append(out, 0, 0, 0, 0), row.Line), len(row.Cells))
	for i := range row.Cells {
		c := &row.Cells[i]
		onlyText := c.Kind == cell.Text && c.Shown == "" && c.Fault == "" && c.TextFault == ""
		out = appendFlag(appendText(append(out, byte(c.Notation)), c.Text), onlyText)
		if !onlyText {
			out = appendText(appendText(appendText(append(out, byte(c.Kind)), c.Shown), c.Fault), c.TextFault)
		}
	}
	binary.LittleEndian.PutUint32(out[start:], uint32(len(out)-start-4))
	return out
}

// row reads what [AppendRow] wrote after the length into *row, and reuses the memory of row.Cells.
func (r *fieldReader) row(row *Row) {
	row.Line, row.Cells = r.number(), append(row.Cells[:0], make([]cell.Cell, r.length())...)
	for i := range row.Cells {
		c := &row.Cells[i]
		c.Notation, c.Text = cell.Notation(r.byte()), r.text()
		if onlyText := r.flag(); !onlyText {
			c.Kind, c.Shown, c.Fault, c.TextFault = cell.Kind(r.byte()), r.text(), r.text(), r.text()
		}
	}
}
