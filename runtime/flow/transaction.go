package flow

import "time"

// A transaction is a step in progress. It works on a copy of the machine, so that an error or a
// panic leaves the original as it was.
type transaction[S Script[S]] struct {
	Machine[S]
	step Step
}

func (m *Machine[S]) begin(now time.Time) *transaction[S] {
	t := new(transaction[S])
	t.Machine, t.step.Now = *m, now
	t.unshare()
	return t
}

// unshare gives the transaction's variables memory of their own. It runs before a step, so that a
// failed step changes nothing, and after it, because Go code may have kept a list that it was
// passed.
func (t *transaction[S]) unshare() {
	if t.holdsReferences {
		unshareFields(t.variables())
	}
}

// finish completes the step in progress t, whose first block of statements returned next and
// failure. It runs on until the flow listens or ends, copies the resulting state to m, and returns
// the lines that the flow said. If an expression fails, t is discarded and `on error`, if the flow
// has one, runs on a new copy of m. After an error m is unchanged.
func (m *Machine[S]) finish(t *transaction[S], next Next, failure error) ([]string, error) {
	failure, err := t.follow(next, failure)
	if failure != nil {
		handle := m.script.Plan().OnError
		if handle == nil {
			return nil, failure
		}
		t = m.begin(t.step.Now)
		t.step.Text = failure.Error()
		failure, err = t.follow(handle(&t.script, &t.step))
		if failure != nil {
			return nil, failure
		}
	}
	if err != nil {
		return nil, err
	}
	t.unshare()
	*m = t.Machine
	return t.step.said, nil
}

// cases runs the first case of the current listen that holds or, if none does, the first such case
// of `anytime`. It returns where the flow goes next, or NoCase if no case held.
func (t *transaction[S]) cases() (Next, error) {
	next, err := t.state.Cases(&t.script, &t.step)
	if next != NoCase {
		return next, err
	}
	if anytime := t.script.Plan().Anytime; anytime != nil {
		return anytime(&t.script, &t.step)
	}
	return NoCase, nil
}

// answer handles text, the input to a listen that has no time limit. It runs the first case that
// holds, or else the listen's `otherwise`, and returns where the flow goes next. It returns NoCase
// if there was nothing to run.
func (t *transaction[S]) answer(text string) (Next, error) {
	t.step.Text = text
	next, err := t.cases()
	if next == NoCase && t.listen.heard != "" {
		// The flow was stored while this listen had a clock, so text may complete what was heard then.
		t.step.Text, t.step.transcript, t.listen.heard = t.listen.heard+text, nil, ""
		next, err = t.cases()
	}
	if next == NoCase && t.state.Otherwise != nil {
		t.step.Text = text
		return t.state.Otherwise(&t.script, &t.step)
	}
	return next, err
}

// advanceTimed does what is due in a timed listen: it tests the cases on any new input and, if none
// holds and the time is up, runs `otherwise` or `silence`. So even a late Tick tests the cases
// first.
func (t *transaction[S]) advanceTimed() (Next, error) {
	listen := &t.listen
	t.step.Text, t.step.transcript = listen.heard, listen.ownTranscript()
	if listen.untested {
		listen.untested = false
		next, err := t.cases()
		if next != NoCase {
			return next, err
		}
	}
	switch {
	case t.step.Now.Before(listen.latest()):
		return NoCase, nil
	case listen.heard != "" && t.state.Otherwise != nil:
		return t.state.Otherwise(&t.script, &t.step)
	}
	return t.state.Silence(&t.script, &t.step)
}

// follow performs the transition next, and all that follow from it, until the flow listens or ends.
// Its first result is the failure of an expression, which `on error` may handle. Its second is an
// error of the machine itself, such as a limit.
func (t *transaction[S]) follow(next Next, failure error) (_, err error) {
	for gotos := 0; failure == nil; {
		if t.step.dropsCalls {
			t.calls, t.step.dropsCalls = nil, false
		}
		switch {
		case next == NoCase:
			return nil, nil
		case next == Listen:
			t.listen = t.state.listenFrom(t.step.Now)
			return nil, nil
		case next == End, next == Return && t.calls == nil:
			t.status, t.listen, t.calls = ended, listening{}, nil
			return nil, nil
		case next == Return:
			pending := t.calls
			t.state, t.calls, t.step.Text = pending.state, pending.caller, pending.text
			next, failure = pending.call.Resume(&t.script, &t.step)
			continue
		case next == calling:
			call := &t.script.Plan().Calls[t.step.call]
			err := t.push(call, t.state, t.step.Text)
			if err != nil {
				return nil, t.errorf("%w", err)
			}
			next = Goto(call.Callee)
		}
		gotos++
		if gotos > MaxGotos {
			return nil, t.errorf("%w", ErrTooManyGotos)
		}
		if next != Again {
			t.state = t.script.State(string(next))
		}
		next, failure = t.state.Enter(&t.script, &t.step)
	}
	return failure, nil
}

func (s *State[S]) listenFrom(now time.Time) listening {
	return listening{entered: now, after: s.After, within: s.Within}
}
