package matching

// A pendingAttempt is an attempt whose outcome depends on text that a [setReader] has not read yet.
type pendingAttempt struct {
	start, pattern int // start is nowhere if there is no such attempt
	// The DFA of the pattern's verifier goes on from where it stopped. If verifier is nil, the
	// pattern's [lookFollower] runs the attempt.
	verifier *verifier
	dfa      *lazyDFA
	attempt  attempt
}

// comesAfter reports whether a match of p would be yielded after one with the given start and pattern.
func (p *pendingAttempt) comesAfter(start, pattern int) bool {
	return start < p.start || start == p.start && pattern < p.pattern
}

// shift adapts p to a text that has lost its first bytes.
func (p *pendingAttempt) shift(dropped int) {
	p.start, p.attempt.at, p.attempt.end = p.start-dropped, p.attempt.at-dropped, max(p.attempt.end-dropped, -1)
}

// advance runs p's DFA to the end of s. It returns the end of the match, -1 for none, or undecided.
func (p *pendingAttempt) advance(s string) (end int) {
	a := &p.attempt
	for p.dfa.run(a, s, len(s)); a.state&goesOn != 0 && a.at < len(s); p.dfa.run(a, s, len(s)) {
		class, _ := p.dfa.alphabet.classAt(s, a.at)
		p.step(class) // run has stopped early because the DFA is full
	}
	if a.state&goesOn == 0 {
		return a.end
	}
	// The DFA reports a match one character late. That character need not be waited for if every
	// one, and the end of the text too, would end the attempt in the same way.
	atEdge := p.step(0) % kinds
	for class := 1; class < p.dfa.alphabet.Count; class++ {
		if p.step(class)%kinds != atEdge {
			return undecided
		}
	}
	if atEdge == isMatch {
		return len(s)
	}
	return a.end
}

// step returns the state that a character of the class would lead to. If p's DFA is full, it moves
// the attempt to a new one.
func (p *pendingAttempt) step(class int) uint32 {
	if p.dfa.step(p.attempt.state, class) == unknown {
		renewed := newLazyDFA(p.dfa.nfa, preferred, p.verifier.cacheBytes)
		p.verifier.automata[preferred].Store(renewed)
		p.dfa, p.attempt.state = renewed, renewed.adopt(p.dfa, p.attempt.state, class)
	}
	return p.dfa.step(p.attempt.state, class)
}

// isBlocked reports whether the first pending attempt is known, and is still pending after a read.
func (r *setReader) isBlocked() bool {
	switch p := &r.pending; {
	case p.start == nowhere:
		return false
	case p.verifier != nil:
		return p.advance(r.text) == undecided
	default:
		return r.follower(p.pattern).lookUp(p.start) == undecided
	}
}

// findBounds sets r.bounds for a new search. It finds the pending attempts at once for the groups
// whose extent goes far back, since the next search would otherwise repeat much of this one.
func (r *setReader) findBounds() {
	for k := range r.plan.ahead {
		group := &r.plan.ahead[k]
		far := len(r.text) - r.limits.tail - 4*group.count
		r.bounds[k] = r.floor
		if !group.isEndless() {
			r.bounds[k] = group.back(r.text, len(r.text), max(r.floor, far))
		}
		if group.isEndless() || r.bounds[k] == far {
			r.bounds[k] = nowhere
			r.findInGroup(group, r.floor)
		}
		r.nextBound = min(r.nextBound, r.bounds[k])
	}
}

// findPending updates r.pending for the groups whose bound does not lie past position at. All matches
// that start before those bounds must have been yielded, as an attempt inside a match does not count.
func (r *setReader) findPending(at int) {
	r.nextBound = nowhere
	for k, bound := range r.bounds {
		if bound <= at {
			r.bounds[k] = nowhere
			r.findInGroup(&r.plan.ahead[k], bound)
		}
		r.nextBound = min(r.nextBound, r.bounds[k])
	}
}

// findInGroup updates r.pending with the attempts of a group's patterns from the position bound on.
func (r *setReader) findInGroup(group *extentGroup, bound int) {
	s := r.text
	bound = group.starts.next(s, bound)
	for _, i := range group.members {
		if !r.plan.outlines[i].mayBePending(s[bound:], r.limits.tail) {
			continue
		}
		rest := r.progress(i, 0)
		rest.from = max(rest.from, bound)
		for {
			start, end := r.nextAttempt(i, rest.from)
			if start < 0 {
				break
			}
			rest.pass(s, start, end)
		}
	}
}

// nextAttempt returns the first match of pattern i that starts at or after from. It returns -1 and
// -1 if it first comes to the end of the text or to a pending attempt, which it notes in r.pending.
func (r *setReader) nextAttempt(i, from int) (start, end int) {
	s, read := r.text, 0
	for start = from; ; start++ {
		start = r.plan.outlines[i].starts.next(s, min(start, len(s)))
		switch {
		case start == len(s) && !r.ended, r.set.Patterns[i].Anchored && start > 0, from > len(s), !r.pending.comesAfter(start, i):
			return -1, -1
		case InsideChar(s, start):
			continue
		}
		p := pendingAttempt{start: start, pattern: i}
		// Failed attempts may read the same text again and again. The follower's tables do not.
		const passes, spare = 64, 4096
		if r.isExtended(i) || (read-spare)/passes > len(s)-from {
			end = r.follower(i).try(start)
		} else {
			p.verifier = r.exactVerifier(i)
			p.dfa = p.verifier.automaton(preferred)
			p.attempt = attempt{state: p.dfa.start(contextAt(s, start-1)), at: start, end: -1}
			end = p.advance(s)
			read += p.attempt.at - start
		}
		switch {
		case end == undecided:
			r.pending = p
			return -1, -1
		case end >= 0:
			return start, end
		case start == len(s):
			return -1, -1
		}
	}
}

// exactVerifier returns a verifier of pattern i that relaxes no loop.
func (r *setReader) exactVerifier(i int) *verifier {
	if v := r.set.verifier(i, 0); v.exactWithin == 0 {
		return v
	}
	return r.set.verifier(i, levels-1)
}
