package flow

import (
	"bytes"
	"strings"

	"github.com/rulegen/rulegen/runtime/matching"
	"github.com/rulegen/rulegen/runtime/words"
)

// A transcript holds what a timed listen has heard, and how far each test has searched it, so that
// input in many small pieces takes linear time. Copies of a machine share it and only append to it;
// a machine that finds it longer than its own text starts a new one.
type transcript struct {
	joined   strings.Builder
	words    words.Reader
	texts    map[string]*search
	phrases  map[string]*search
	patterns map[*Pattern]*patternSearch
	//rulegen:optional
	extended *lookStreams
}

// shortText is the length in bytes up to which searching a text again is cheaper than recording
// progress.
const shortText = 256

func (s *Step) isShort() bool { return s.transcript == nil || len(s.Text) <= shortText }

// progressOf returns the entry of *searches for key, and creates the map and the entry if needed.
func progressOf[K comparable, V any](searches *map[K]*V, key K) *V {
	if *searches == nil {
		*searches = map[K]*V{}
	}
	if (*searches)[key] == nil {
		(*searches)[key] = new(V)
	}
	return (*searches)[key]
}

// A search records how far a growing text has been searched for a fixed string.
type search struct {
	from  int // no occurrence starts before this offset
	found bool
}

// record updates s after a search for a string of the given length, and reports whether it was
// found. index is the result, counted from s.from, or -1. Only the first stable bytes of the text
// are final, so an occurrence that ends beyond them is not remembered.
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

// Says reports whether s.Text contains phrase as whole words, in any letter case. phrase must not
// be blank.
func (s *Step) Says(phrase string) bool {
	if s.transcript == nil {
		s.transcript = new(transcript) // All `says` cases of the step share one normalized text.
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
	Program string // the compiled regex, for a [matching.Stream]
}

// A patternSearch records how far a growing text has been searched for a regex.
type patternSearch struct {
	reread int // the total length of the texts given to Pattern.Match so far
	stream *matching.Stream
}

// maxRereads keeps matching linear. The compiled matcher is fast but starts over for each piece;
// once it has read this many times the text's length, the slower incremental stream takes over.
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

// lookStreams holds the stream of each regex with lookaround or atomic groups that has needed one.
type lookStreams map[*Pattern]*matching.LookStream

// MatchesExtended is [Step.Matches] for a pattern with lookaround or atomic groups. It is no method,
// so that only the modules with such a pattern get a copy of it.
func MatchesExtended(s *Step, pattern *Pattern) bool {
	if s.isShort() || progressOf(&s.transcript.patterns, pattern).reread < maxRereads*len(s.Text) {
		return s.Matches(pattern) // which still rereads the text, and so starts no stream
	}
	if s.transcript.extended == nil {
		s.transcript.extended = &lookStreams{}
	}
	streams := *s.transcript.extended
	if streams[pattern] == nil {
		streams[pattern] = matching.NewLookStream(pattern.Program)
	}
	return streams[pattern].Matches(s.Text)
}
