package flows

import (
	"fmt"
	"slices"
	"strings"
)

// This file is the reference model for random flows: an interpreter of docs/flows.md that shares no
// code with the generator.

type statement struct {
	source string
	// One of the next three is set.
	do     func(*conversation) (ok bool)
	choose func(*conversation) []statement
	jump   string // its keyword
	target int
}

type listenCase struct {
	holds func(*conversation) bool
	body  []statement
}

type state struct {
	body               []statement
	listens, timed     bool
	cases              []listenCase
	otherwise, silence []statement // nil if absent
}

type dialogue struct {
	source  string
	states  []state
	anytime []listenCase
	onError []statement // nil if absent
}

func stateName(i int) string {
	if i == 0 {
		return "main"
	}
	return fmt.Sprint("s", i)
}

// An activity is a block that is running, or waiting for a call to return.
type activity struct {
	todo       []statement
	state      int
	text       string
	atEnd      string // "listen", "return" or "end"
	interrupts bool
}

// A conversation is the state of a flow in the model. It is copied for each step, so its slices
// must never be changed in place.
type conversation struct {
	*dialogue
	n             int
	xs            []int
	started, done bool
	activity
	callers      []activity
	heard        string
	entered, now int
	said         []string
}

// step advances the model, the test's own interpreter of flows, by one step at the time now. It
// starts the flow if first is set. It returns the line that drive.Talk should print for the same
// step and text: what was said, the outcome, the state and the variables.
func (c *conversation) step(now int, first bool, text string) string {
	c.now, c.said = now, nil
	before := *c
	cause := c.try(first, text)
	if cause == "division" && c.onError != nil {
		*c = before
		c.started, c.todo, c.text, c.atEnd, c.interrupts = true, c.onError, cause, "end", true
		cause = c.run()
	}
	if cause != "ok" {
		*c = before
	}
	return fmt.Sprintf("%q %s %s %v {%d %v}", c.said, cause, stateName(c.state), c.done, c.n, c.xs)
}

func (c *conversation) try(first bool, text string) (cause string) {
	at := c.states[c.state]
	late := at.timed && c.now >= c.entered+10
	switch {
	case first:
		c.started = true
		c.enter(0)
		return c.run()
	case !c.started:
		return "started"
	case c.done && text != "":
		return "ended"
	case c.done || text == "" && !late:
		return "ok"
	case late && c.heard != "" && at.otherwise != nil:
		return c.begin(at.otherwise, false)
	case late:
		return c.begin(at.silence, false)
	case at.timed:
		c.heard += text
	default:
		c.heard = text
	}
	c.text = c.heard
	for i, option := range slices.Concat(at.cases, c.anytime) {
		if option.holds(c) {
			return c.begin(option.body, i >= len(at.cases))
		}
	}
	if !at.timed && at.otherwise != nil {
		return c.begin(at.otherwise, false)
	}
	return "ok"
}

func (c *conversation) begin(body []statement, interrupts bool) (cause string) {
	c.todo, c.text, c.atEnd, c.interrupts = body, c.heard, "return", interrupts
	if interrupts {
		c.atEnd = "end"
	}
	return c.run()
}

func (c *conversation) enter(i int) {
	c.activity = activity{todo: c.states[i].body, state: i, atEnd: "return"}
	if c.states[i].listens {
		c.atEnd = "listen"
	}
}

func (c *conversation) run() (cause string) {
	for entries := 0; entries <= 10_000; {
		s := statement{jump: c.atEnd}
		if len(c.todo) > 0 {
			s, c.todo = c.todo[0], c.todo[1:]
		}
		switch {
		case s.do != nil:
			if !s.do(c) {
				return "division"
			}
			continue
		case s.choose != nil:
			c.todo = slices.Concat(s.choose(c), c.todo)
			continue
		case s.jump == "listen":
			c.entered, c.heard = c.now, ""
			return "ok"
		case s.jump == "end", s.jump == "return" && len(c.callers) == 0:
			c.done = true
			return "ok"
		case s.jump == "return":
			c.activity, c.callers = c.callers[len(c.callers)-1], c.callers[:len(c.callers)-1]
			continue
		case s.jump == "call" && len(c.callers) == 100:
			return "calls"
		case s.jump == "call":
			c.callers = append(slices.Clip(c.callers), c.activity)
		case s.jump == "again":
			s.target = c.state
		case c.interrupts:
			c.callers = nil
		}
		c.enter(s.target)
		entries++
	}
	return "gotos"
}

func (c *conversation) say(line any) bool {
	c.said = append(c.said, fmt.Sprint(line))
	return true
}

func (c *conversation) says(word string) bool { return slices.Contains(strings.Fields(c.text), word) }
