package driver

import (
	"bufio"
	"bytes"
	"io"
)

// MaxLine is the most bytes that one line of input, or one element of a streamed array, may have.
const MaxLine = 256 << 20

// scanLines returns a scanner for lines that end in LF, CRLF or CR. It yields a line as soon as it
// sees a CR, without waiting to see whether an LF follows, so that typed input is answered at once.
func scanLines(in io.Reader) *bufio.Scanner {
	scanner := bufio.NewScanner(in)
	scanner.Buffer(make([]byte, 64<<10), MaxLine)
	afterCR, searched := false, 0
	scanner.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		start := 0
		if afterCR && len(data) > 0 && data[0] == '\n' {
			start = 1
		}
		searched = max(searched, start)
		if i := indexLineEnd(data[searched:]); i >= 0 {
			end := searched + i
			afterCR, searched = data[end] == '\r', 0
			return end + 1, data[start:end], nil
		}
		searched = len(data)
		if atEOF && len(data) > start {
			searched = 0
			return len(data), data[start:], nil
		}
		return 0, nil, nil
	})
	return scanner
}

// indexLineEnd is bytes.IndexAny(text, "\r\n"), but several times as fast. It searches a window at a time,
// so that a file that has only one of the two characters is not searched to its end for the other.
func indexLineEnd(text []byte) int {
	const window = 256
	for start := 0; start < len(text); start += window {
		part := text[start:min(start+window, len(text))]
		end := bytes.IndexByte(part, '\n')
		if end >= 0 {
			part = part[:end]
		}
		if cr := bytes.IndexByte(part, '\r'); cr >= 0 {
			return start + cr
		} else if end >= 0 {
			return start + end
		}
	}
	return -1
}

// scanProblem returns the error that stopped scanner, placed at the given line, or nil if the
// scanner reached the end of its input.
func scanProblem(scanner *bufio.Scanner, line int) *LineError {
	switch err := scanner.Err(); err {
	case nil:
		return nil
	case bufio.ErrTooLong:
		return errorAt(line, "the line is longer than %d MiB", MaxLine>>20)
	default:
		return errorAt(line, "%v", err)
	}
}
