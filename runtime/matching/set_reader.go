package matching

import (
	"errors"
	"io"
	"iter"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	rulegen "github.com/rulegen/rulegen/runtime"
)

// MatchesReader yields what [Set.Matches] gives on all the text of r. It yields a match as soon as
// no later text could change that match or put another before it. An error ends the sequence.
//
//rulegen:optional
func (set *Set) MatchesReader(r io.Reader) iter.Seq2[rulegen.StreamMatch, error] {
	return func(yield func(rulegen.StreamMatch, error) bool) { newSetReader(set, nil, usualLimits).run(r, yield) }
}

// MatchesReader is as [Set.MatchesReader]. Its first result is an error if a lookbehind could need
// all the text before a match.
//
//rulegen:optional
func (set *LookSet) MatchesReader(r io.Reader) iter.Seq2[rulegen.StreamMatch, error] {
	return func(yield func(rulegen.StreamMatch, error) bool) {
		set.readyExact()
		newSetReader(&set.Set, set.Exact, usualLimits).run(r, yield)
	}
}

// readerLimits are the sizes by which a [setReader] works. Tests make them tiny.
type readerLimits struct {
	block    int // the most bytes that one Read is asked for
	held     int // the most text that a pattern may need at once
	tail     int // how far back an [extent] is followed, beyond its own count of characters
	outcomes int // about the most that the checkpoints of a [lookFollower] hold
}

var usualLimits = readerLimits{block: 64 << 10, held: 64 << 20, tail: 1 << 10, outcomes: 1 << 18}

// A setReader finds the matches of a set in a text that arrives in pieces.
//
// An attempt to match one pattern from one start is pending if its outcome depends on text that has
// not been read yet. After each read, the set's ordinary search runs on the text from the earliest
// start that is not dealt with. Its matches are right up to the first pending attempt, so those are
// yielded, and the next search begins at that attempt. Take the patterns \d+ and a.*z:
//
//	read     first pending attempt   yielded
//	"1 2"    \d+ at "2"              "1"
//	"3 a4"   a.*z at "a"             "23"
//	" 5"     the same                nothing, as a match at "a" would come before "4"
//	"\n"     none                    "4" and "5"
//
// Two things keep this cheap. Running each pattern to find its pending attempts would cost more than
// the search. So an [extent] first tells from which position a group of patterns can have any, which
// is usually near the end of the text, and they are run only if a match lies beyond that position.
// And while the first pending attempt stays pending, as in the third read above, nothing can be
// yielded. So that attempt alone reads the new text, and a long match is not searched again and again.
type setReader struct {
	set    *Set
	exact  []string // as LookSet.Exact
	plan   *readerPlan
	limits readerLimits

	// buffer holds the stream from its byte base on. All other positions count from there.
	buffer []byte
	base   int64
	text   string // buffer without a last character that is incomplete
	ended  bool   // text reaches to the end of the stream

	floor   int            // every match that starts before floor has been yielded
	latest  []streamSpan   // each pattern's latest match; nil before the first
	pending pendingAttempt // the first that is known
	// bounds holds, for each group of the plan, the first position at which its attempts may be
	// pending, or nowhere once they have been run. nextBound is the least of them.
	bounds    []int
	nextBound int
	followers map[int]*lookFollower // by pattern
	searched  int                   // where the text of the current search begins

	line    int64 // the number of the line at position counted
	counted int
	// copied is a copy of the text from position copiedAt on, which matches share. The matches that start
	// up to position sameLine are on the current line, and begin within copied.
	copied             string
	copiedAt, sameLine int
}

// A streamSpan is the place of a match in the stream.
type streamSpan struct {
	start, end int64
	isSet      bool
}

// nowhere is a position past every text.
const nowhere = math.MaxInt

func newSetReader(set *Set, exact []string, limits readerLimits) *setReader {
	set.ready()
	r := &setReader{set: set, exact: exact, limits: limits, line: 1, sameLine: -1, pending: pendingAttempt{start: nowhere}}
	if r.plan = set.plan.Load(); r.plan == nil {
		r.plan = r.newPlan()
		set.plan.Store(r.plan)
	}
	r.bounds = make([]int, len(r.plan.ahead))
	return r
}

// run implements MatchesReader.
func (r *setReader) run(source io.Reader, yield func(rulegen.StreamMatch, error) bool) {
	var err error
	for _, group := range r.plan.behind {
		if group.isEndless() {
			err = r.patternError(group.members[0], "cannot search a stream, as its lookbehind may need all the text before a match: give its loops a limit, such as {0,100}")
			break
		}
	}
	for err == nil {
		if err = r.makeRoom(); err != nil {
			break
		}
		before := len(r.text)
		err = r.read(source)
		if (r.ended || len(r.text) > before && !r.isBlocked()) && !r.search(yield) || r.ended {
			return
		}
		if err == nil && r.pending.start < len(r.text)-r.limits.held {
			err = r.tooLong(r.pending.pattern, r.pending.start)
		}
	}
	yield(rulegen.StreamMatch{}, err)
}

// read appends the next piece of source to the text.
func (r *setReader) read(source io.Reader) (err error) {
	const mostEmptyReads = 100 // as in package bufio
	size, n := len(r.buffer), 0
	for empty := 0; n == 0 && err == nil; empty++ {
		if empty == mostEmptyReads {
			return io.ErrNoProgress
		}
		n, err = source.Read(r.buffer[size : size+r.limits.block])
	}
	r.buffer = r.buffer[:size+n]
	r.text, r.ended = View(r.buffer), err == io.EOF
	for i := max(len(r.text)-(utf8.UTFMax-1), 0); i < len(r.text) && !r.ended; i++ {
		if !utf8.FullRuneInString(r.text[i:]) {
			r.text = r.text[:i]
		}
	}
	return err
}

// makeRoom makes sure that the buffer can take a block, and to that end drops the text that no
// pattern needs any more. It leaves room in proportion to what it keeps, so that moving is linear.
func (r *setReader) makeRoom() error {
	if cap(r.buffer)-len(r.buffer) >= r.limits.block {
		return nil
	}
	drop := max(r.floor-1, 0) // ^ and \b look at the byte before
	for _, group := range r.plan.behind {
		needed := group.back(r.text, r.floor, 0)
		if r.floor-needed > r.limits.held {
			return r.tooLong(group.members[0], needed)
		}
		drop = min(drop, needed)
	}
	drop -= drop % min(r.limits.block, 4096) // whole blocks then arrive at the start of a page, which is faster
	r.countLines(max(drop, r.counted))
	kept := r.buffer[drop:]
	size := 2 * len(kept)
	if len(kept) > r.limits.held/4 { // go to the limit in one step, as each step leaves a large buffer as garbage
		size = max(len(kept), r.limits.held) + r.limits.held/8
	}
	size += r.limits.block + r.limits.block/8
	if size > cap(r.buffer) || size < cap(r.buffer)/4 {
		r.buffer = make([]byte, 0, size+r.limits.block/8)
	}
	r.buffer = append(r.buffer[:0], kept...)
	r.text = View(r.buffer[:len(r.text)-drop])
	if drop == 0 {
		return nil
	}
	r.base, r.floor, r.counted = r.base+int64(drop), r.floor-drop, r.counted-drop
	r.copied, r.sameLine = "", -1
	if r.pending.start != nowhere {
		r.pending.shift(drop)
	}
	for _, follower := range r.followers {
		follower.forget()
	}
	return nil
}

// search yields the matches that start from r.floor up to the first pending attempt, and moves
// r.floor past them. It returns false if yield did.
func (r *setReader) search(yield func(rulegen.StreamMatch, error) bool) (goOn bool) {
	r.pending, r.nextBound, r.searched, goOn = pendingAttempt{start: nowhere}, nowhere, max(r.floor-1, 0), true
	if !r.ended {
		r.findBounds()
	}
	search := r.set.searchText(r.text[r.searched:], askWhere)
	defer search.release()
	search.merge(r.resume, func(m rulegen.Match) bool {
		start, end := r.searched+m.Start, r.searched+m.End
		if start >= r.nextBound {
			r.findPending(start)
		}
		if !r.pending.comesAfter(start, m.Pattern) || start == len(r.text) && !r.ended {
			return false
		}
		if start > r.sameLine || end > r.copiedAt+len(r.copied) {
			r.copyMatch(start, end)
		}
		span, text := streamSpan{r.base + int64(start), r.base + int64(end), true}, r.copied[start-r.copiedAt:end-r.copiedAt]
		r.latest[m.Pattern] = span
		goOn = yield(rulegen.StreamMatch{Pattern: m.Pattern, Start: span.start, End: span.end, Line: r.line, Text: text}, nil)
		return goOn
	})
	r.floor = min(r.pending.start, r.nextBound, len(r.text))
	if r.nextBound <= r.pending.start {
		r.pending.start = nowhere // it may not be the first
	}
	return goOn
}

// resume makes st go on where the last search left its pattern.
func (r *setReader) resume(st *stream) {
	st.rest = r.progress(st.pattern, r.searched)
	if r.isExtended(st.pattern) {
		st.alone = &r.follower(st.pattern).decided
	}
}

// progress returns where the search for the next match of pattern i begins, in r.text[origin:].
func (r *setReader) progress(i, origin int) successive {
	rest := successive{from: r.floor - origin}
	if r.latest != nil && r.latest[i].isSet && r.latest[i].end >= r.base+int64(r.floor) {
		// Of the match's start, pass needs to know only whether it is the end.
		end := int(r.latest[i].end-r.base) - origin
		rest.pass(r.text[origin:], end-int(min(r.latest[i].end-r.latest[i].start, 1)), end)
	}
	return rest
}

// copyMatch makes r.copied hold the match from start to end, and r.line the number of its line. It
// takes in more of that line, so that one allocation and one count serve many matches where they are dense.
func (r *setReader) copyMatch(start, end int) {
	const shared = 256
	if r.latest == nil {
		r.latest = make([]streamSpan, len(r.set.Patterns))
	}
	r.countLines(start)
	line, _, _ := strings.Cut(Clip(r.text, start+shared)[start:], "\n")
	r.sameLine = start + len(line)
	r.copied, r.copiedAt = strings.Clone(r.text[start:max(end, r.sameLine)]), start
}

// countLines moves r.counted forwards to position i.
func (r *setReader) countLines(i int) {
	r.line += int64(countNewlines(r.text[r.counted:i]))
	r.counted = i
}

func countNewlinesPortable(s string) int { return strings.Count(s, "\n") }

// isExtended reports whether pattern i has lookaround or atomic groups.
func (r *setReader) isExtended(i int) bool { return i < len(r.exact) && r.exact[i] != "" }

// program decodes pattern i as it was written.
func (r *setReader) program(i int) *lookProgram {
	if r.isExtended(i) {
		return newLookProgram(withCharSets(r.exact[i], r.set.CharSets))
	}
	return newLookProgram(r.set.program(i))
}

// tooLong returns the error for a pattern that needs all the text from a position on.
func (r *setReader) tooLong(pattern, from int) error {
	return r.patternError(pattern, "needs more than "+strconv.Itoa(r.limits.held>>20)+" MiB of the stream at once, from byte "+
		strconv.FormatInt(r.base+int64(from), 10)+" on: give its loops a limit, such as {0,1000}")
}

// patternError returns an error that names pattern i, by its label or else by its number and source.
func (r *setReader) patternError(i int, problem string) error {
	p := &r.set.Patterns[i]
	name := strconv.Quote(p.Name)
	if p.Name == "" {
		name = strconv.Itoa(i) + ", `" + p.Source + "`,"
	}
	return errors.New("rulegen: the pattern " + name + " " + problem)
}
