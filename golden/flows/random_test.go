package flows

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/golden/harness"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/lower"
)

var (
	seed  = flag.Uint64("seed", 1, "of the random flows")
	scale = flag.Int("scale", 1, "multiplies the number of random flows")
)

const statesPerFlow = 4

var vocabulary = []string{"a", "b", "c", "ab"}

type author struct{ *rand.Rand }

// A place describes where in a random flow a block of statements is being written.
type place struct {
	state   int    // which the block is written in
	text    string // "heard", "e" or ""
	nesting int
}

func braces(body []statement) string {
	var text strings.Builder
	for _, s := range body {
		text.WriteString(s.source + "\n")
	}
	return "{\n" + text.String() + "}"
}

func (a author) block(at place) []statement {
	body := []statement{}
	for range a.IntN(4 - at.nesting) {
		body = append(body, a.statement(at))
	}
	keyword := []string{"", "", "", "goto", "goto", "goto", "again", "again", "return", "end"}[a.IntN(10)]
	switch {
	case keyword == "" || at.text == "" && (keyword == "again" || at.nesting == 0):
		return body
	case keyword == "goto":
		return append(body, a.transfer(keyword, at))
	}
	return append(body, statement{source: keyword, jump: keyword})
}

// transfer returns a goto or a call, as keyword says, to a random state. Before a listen, the
// target is usually a later state than at.state, so that few steps loop for ever.
func (a author) transfer(keyword string, at place) statement {
	target := a.IntN(statesPerFlow)
	if at.text == "" && at.state < statesPerFlow-1 && a.IntN(8) > 0 {
		target = at.state + 1 + a.IntN(statesPerFlow-1-at.state)
	}
	return statement{source: keyword + " " + stateName(target), jump: keyword, target: target}
}

func (a author) statement(at place) statement {
	inner, k := at, a.IntN(100)
	inner.nesting++
	switch choice := a.IntN(13); {
	case choice < 3 && (at.text != "" || at.state < statesPerFlow-1):
		return a.transfer("call", at)
	case choice < 5:
		return statement{source: "n = n + 1", do: func(c *conversation) bool { c.n++; return true }}
	case choice == 5:
		return statement{source: "if len(xs) < 4 { xs = xs + [n] }", do: func(c *conversation) bool {
			if len(c.xs) < 4 {
				c.xs = append(slices.Clip(c.xs), c.n)
			}
			return true
		}}
	case choice == 6:
		return statement{source: "say string(6 div ((n + 1) % 3))", do: func(c *conversation) bool { return (c.n+1)%3 != 0 && c.say(6/((c.n+1)%3)) }}
	case choice < 9 && at.text == "heard":
		return statement{source: "say heard", do: func(c *conversation) bool { return c.say(c.text) }}
	case choice < 9 && at.text == "e":
		return statement{source: `say string(e says "division")`, do: func(c *conversation) bool { return c.say(c.says("division")) }}
	case choice == 9 && at.nesting < 2:
		yes, no := a.block(inner), a.block(inner)
		return statement{source: "if n % 2 == 0 " + braces(yes) + " else " + braces(no), choose: func(c *conversation) []statement {
			return [][]statement{yes, no}[c.n%2]
		}}
	case choice == 10 && at.nesting < 2:
		blocks := [][]statement{a.block(inner), a.block(inner), a.block(inner), nil}
		source := fmt.Sprintf("match n %% 4 {\ncase 0 %s\ncase 1 %s\ncase 2 %s\n}", braces(blocks[0]), braces(blocks[1]), braces(blocks[2]))
		return statement{source: source, choose: func(c *conversation) []statement { return blocks[c.n%4] }}
	}
	return statement{source: fmt.Sprintf("say string(now.Unix() + %d)", k), do: func(c *conversation) bool { return c.say(c.now + k) }}
}

func (a author) cases(count, state int) (cases []listenCase, source string) {
	for _, i := range a.Perm(len(vocabulary))[:count] {
		word, guarded := vocabulary[i], a.IntN(3) == 0
		body := a.block(place{state: state, text: "heard"})
		cases = append(cases, listenCase{func(c *conversation) bool { return c.says(word) && (!guarded || c.n%2 == 1) }, body})
		source += fmt.Sprintf("case says %q %s %s\n", word, map[bool]string{true: "if n % 2 == 1"}[guarded], braces(body))
	}
	return cases, source
}

func (a author) state(i int) (s state, source string) {
	s = state{body: a.block(place{state: i}), listens: i == 0 || a.IntN(4) > 0}
	if !s.listens {
		return s, braces(s.body)
	}
	s.cases, source = a.cases(1+a.IntN(2), i)
	if a.IntN(2) == 0 {
		s.otherwise = a.block(place{state: i, text: "heard"})
		source += "otherwise " + braces(s.otherwise) + "\n"
	}
	source = "{\n" + source
	s.timed = a.IntN(3) == 0
	if s.timed {
		s.silence = a.block(place{state: i, text: "heard"})
		source = "within 10s " + source + "silence " + braces(s.silence)
	}
	return s, braces(append(slices.Clip(s.body), statement{source: "listen " + source + "}"}))
}

func (a author) dialogue(name string) *dialogue {
	d := &dialogue{source: "flow " + name + "() {\nvar n = 0\nvar xs []int = []\n"}
	var source string
	d.anytime, source = a.cases(a.IntN(3), 0)
	if source != "" {
		d.source += "anytime {\n" + source + "}\n"
	}
	if a.IntN(3) > 0 {
		d.onError = a.block(place{text: "e"})
		d.source += "on error as e " + braces(d.onError) + "\n"
	}
	for i := range statesPerFlow {
		s, source := a.state(i)
		d.states, d.source = append(d.states, s), d.source+"state "+stateName(i)+" "+source+"\n"
	}
	d.source += "}\n"
	return d
}

func (a author) scripts() (scripts [][]string) {
	for range 25 {
		script := make([]string, 16)
		for i := range script {
			if a.IntN(5) > 0 {
				script[i] = vocabulary[a.IntN(len(vocabulary))] + " "
			}
		}
		scripts = append(scripts, script)
	}
	return scripts
}

// TestRandomFlowsAgreeWithTheModel also stores and restores them at every step. Half of them are
// split into as many functions as can be.
func TestRandomFlowsAgreeWithTheModel(t *testing.T) {
	t.Parallel()
	a, m := author{rand.New(rand.NewPCG(*seed, 0))}, harness.New(t, nil)
	m.Copy("drive", "testdata/drive")
	scripts := a.scripts()
	var dialogues []*dialogue
	for i, forced := range [][]string{nil, lower.Forcible} {
		var rules, calls string
		for range 8 * *scale {
			name := fmt.Sprint("F", len(dialogues))
			dialogues = append(dialogues, a.dialogue(name))
			rules += dialogues[len(dialogues)-1].source
			calls += fmt.Sprintf("drive.Talk(New%s, scripts)\n", name)
		}
		folder := fmt.Sprint("p", i)
		m.Write(folder+"/random.rules", rules)
		m.Write(folder+"/run.go", fmt.Sprintf("package %s\nimport %q\nfunc Run(scripts [][]string) {\n%s}\n", folder, harness.ModulePath+"/drive", calls))
		m.GenerateWith(folder, ir.Switches{Force: harness.Names(forced...)})
	}
	m.Write("main.go", fmt.Sprintf("package main\nimport (%q; %q)\nvar scripts = %#v\nfunc main() { p0.Run(scripts); p1.Run(scripts) }\n",
		harness.ModulePath+"/p0", harness.ModulePath+"/p1", scripts))

	got, inCalls := strings.Split(m.Go("run", "."), "\n"), 0
	for _, d := range dialogues {
		for _, script := range scripts {
			c := &conversation{dialogue: d}
			for i, text := range script {
				if want := c.step(3*i, i == 0, text); got[0] != want {
					t.Fatalf("%s\nafter %q:\n got %s\nwant %s", d.source, script[:i+1], got[0], want)
				}
				got = got[1:]
				if len(c.callers) > 0 && !c.done {
					inCalls++
				}
			}
		}
	}
	if inCalls < 500 {
		t.Errorf("only %d steps ended with a call pending", inCalls)
	}
}
