package sheet

import (
	"bufio"
	"encoding/binary"
	"io"
	"unicode/utf16"
	"unicode/utf8"
)

// Text returns a reader of the text in file as UTF-8, with no byte order mark. The file is UTF-8, or
// UTF-16 with a mark. Text never waits for more input than the next character needs, so it suits a pipe.
//
// It does the job of unicode.BOMOverride in golang.org/x/text, which a built program cannot import.
func Text(file io.Reader) io.Reader { return &textReader{in: bufio.NewReader(file)} }

type textReader struct {
	in      *bufio.Reader
	started bool             // the byte order mark has been looked for
	order   binary.ByteOrder // nil for UTF-8
	decoded []byte           // UTF-8 that Read has yet to return
}

func (r *textReader) Read(p []byte) (int, error) {
	if !r.started {
		first, err := r.in.Peek(1)
		if err != nil {
			return 0, err
		}
		r.started = true
		switch {
		case first[0] < 0xEF, r.skip("\xEF\xBB\xBF"):
		case r.skip("\xFF\xFE"):
			r.order = binary.LittleEndian
		case r.skip("\xFE\xFF"):
			r.order = binary.BigEndian
		}
	}
	if r.order == nil {
		return r.in.Read(p)
	}
	for len(r.decoded) == 0 || len(r.decoded) < len(p) && r.in.Buffered() >= 2 {
		c, err := r.readUTF16()
		if err != nil {
			return 0, err
		}
		r.decoded = utf8.AppendRune(r.decoded, c)
	}
	n := copy(p, r.decoded)
	r.decoded = append(r.decoded[:0], r.decoded[n:]...)
	return n, nil
}

// skip moves past mark, if the input starts with it.
func (r *textReader) skip(mark string) bool {
	start, _ := r.in.Peek(len(mark)) // an error comes again with the next read
	if string(start) == mark {
		_, _ = r.in.Discard(len(mark))
	}
	return string(start) == mark
}

// readUTF16 reads one character. Half of a surrogate pair, or a last odd byte, gives U+FFFD.
func (r *textReader) readUTF16() (rune, error) {
	units, err := r.in.Peek(2)
	if len(units) == 0 {
		return 0, err
	}
	c, size := utf8.RuneError, len(units)
	if size == 2 {
		c = rune(r.order.Uint16(units))
	}
	if utf16.IsSurrogate(c) {
		var second rune
		if units, _ = r.in.Peek(4); len(units) == 4 {
			second = rune(r.order.Uint16(units[2:]))
		}
		if c = utf16.DecodeRune(c, second); c != utf8.RuneError {
			size = 4
		}
	}
	_, _ = r.in.Discard(size)
	return c, nil
}
