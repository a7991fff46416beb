package flow

import (
	"bytes"
	"strings"

	"github.com/rulegen/rulegen/runtime/matching"
	"github.com/rulegen/rulegen/runtime/words"
)

// pieces holds what a timed listen has heard, and how far each test has read it, so that many
// small pieces take linear time. It only grows, so a failed step or a copy of the machine can at
// most leave it too long, and it is then dropped.
type transcript struct {
	joined   strings.Builder
	words    words.Reader
	texts    map[string]*search
	phrases  map[string]*search
	patterns map[*Pattern]*patternSearch
}

// shortText is the most bytes that are read again rather than keeping notes.
const shortText = 256

func (s *Step) isShort() bool { return s.transcript == nil || len(s.Text) <= shortText }

// noted returns the notes under key, which are new at first.
func progressOf[K comparable, V any](searches *map[K]*V, key K) *V {
	if *searches == nil {
		*searches = map[K]*V{}
	}
	if (*searches)[key] == nil {
		(*searches)[key] = new(V)
	}
	return (*searches)[key]
}

// search is the progress of looking for fixed bytes.
type search struct {
	from  int // they start nowhere before this
	found bool
}

// note takes the result of a search from s.from for length bytes, in a text of which the
// first settled will not change.
func (s *search) record(index, length, stable int) bool {
	s.found = index >= 0 && s.from+index+length <= stable
	s.from = max(0, stable-length+1)
	return index >= 0
}

// Contains reports whether Text contains part.
func (s *Step) Contains(part string) bool {
	if s.isShort() {
		return strings.Contains(s.Text, part)
	}
	return s.transcript.contains(s.Text, part)
}

func (p *transcript) contains(text, part string) bool {
	search := progressOf(&p.texts, part)
	return search.found || search.record(strings.Index(text[search.from:], part), len(part), len(text))
}

// Says reports whether Text has the words of phrase, which is not blank.
func (s *Step) Says(phrase string) bool {
	if s.transcript == nil {
		s.transcript = new(transcript) // so that all cases share one form
	}
	var buffer [64]byte
	sought := words.AppendPhrase(buffer[:0], phrase)
	form, stable := s.transcript.words.Normalize(s.Text)
	if s.isShort() {
		return bytes.Contains(form, sought)
	}
	search := progressOf(&s.transcript.phrases, phrase)
	return search.found || search.record(bytes.Index(form[search.from:], sought), len(sought), stable)
}

// A Pattern is the regex of a case.
type Pattern struct {
	Match   func(text string) bool
	Program string // for a [matching.Stream]
}

// watch is the progress of looking for a pattern.
type patternSearch struct {
	reread int // the bytes given to Pattern.Match
	stream *matching.Stream
}

// maxRereads is how many times over the compiled matcher may read a text before the slower
// stream, which reads it once, takes its place.
const maxRereads = 8

// Matches reports whether pattern matches in Text.
func (s *Step) Matches(pattern *Pattern) bool {
	if s.isShort() {
		return pattern.Match(s.Text)
	}
	w := progressOf(&s.transcript.patterns, pattern)
	if w.stream == nil {
		if w.reread < maxRereads*len(s.Text) {
			w.reread += len(s.Text)
			return pattern.Match(s.Text)
		}
		w.stream = matching.NewStream(pattern.Program)
	}
	return w.stream.Matches(s.Text)
}
