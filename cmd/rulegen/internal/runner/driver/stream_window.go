package driver

import (
	"io"
	"slices"
	"unicode/utf8"
)

// windowSize is how much of the latest text a [streamWindow] keeps. That is more than MatchesReader
// ever holds: 64 MiB for a match in progress, as much for a lookbehind, and an eighth of that to spare.
const windowSize = 137 << 20

// A streamWindow is a reader that keeps the latest text of its source, so that the groups of a match
// can be found with the text around it in view.
type streamWindow struct {
	source       io.Reader
	size         int // the least that text keeps of a long source
	appendGroups func(dst []int, b []byte, pattern, start int) []int

	text   []byte // the source from its byte base on
	base   int64
	unread int   // how many bytes at the end of text Read has yet to give
	err    error // what ended the source
}

func (w *streamWindow) Read(p []byte) (int, error) {
	if w.unread == 0 && w.err == nil {
		w.fill()
	}
	n := copy(p, w.text[len(w.text)-w.unread:])
	if w.unread -= n; w.unread > 0 {
		return n, nil
	}
	return n, w.err
}

// fill appends one read of the source to w.text, and drops old text to make room.
func (w *streamWindow) fill() {
	const block = 64 << 10
	if w.text == nil { // pages that are never written cost no memory
		w.text = make([]byte, 0, w.size+w.size/4+block)
	}
	if cap(w.text)-len(w.text) < block {
		drop := len(w.text) - w.size
		w.text, w.base = slices.Delete(w.text, 0, drop), w.base+int64(drop)
	}
	var n int
	n, w.err = w.source.Read(w.text[len(w.text):][:block])
	w.text, w.unread = w.text[:len(w.text)+n], w.unread+n
}

// groups returns the offsets in w.text of the groups of m. Those of a group inside a lookaround are
// not final, since a stream gives a match once it knows that a lookaround holds, by whatever path.
//
// The span of m is certain, but its groups may depend on the next character: (a)\b|(a) matches "a"
// whatever follows. Only then does groups wait for that character.
func (w *streamWindow) groups(m streamMatch) ([]int, error) {
	for {
		start, end := int(m.Start-w.base), int(m.End-w.base)
		at := w.appendGroups(nil, w.text, m.Pattern, start)
		changes := func(next string) bool {
			return !slices.Equal(at, w.appendGroups(nil, append(w.text, next...), m.Pattern, start))
		}
		switch {
		case w.err == io.EOF || utf8.FullRune(w.text[end:]):
			return at, nil
		case end == len(w.text) && !slices.ContainsFunc([]string{"a", "é", " ", "\n"}, changes): // all that assertions tell apart
			return at, nil
		case w.err != nil:
			return nil, w.err
		}
		w.fill()
	}
}
