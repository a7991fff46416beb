package matching

import (
	"cmp"
	"math"
	"slices"
	"sync"
	"unicode/utf8"
)

// A trimmedProgram is the program of one pattern without what the automata of a set have no use
// for: the instructions that record groups, and the iterations of long counted loops. A pattern
// with .{0,200} is then a few dozen instructions, and not over 400.
type trimmedProgram struct {
	instructions []Instruction // the last one is an OpFail
	// origins holds, ascending, the index in the original program of each instruction but the last.
	origins     []int32
	exactWithin int // the result of [relaxGaps]
}

// trimScratch is the working memory of [trim], which is many times as large as its result.
type trimScratch struct {
	whole  []Instruction
	runs   []optionalIteration
	places []int32
}

var trimScratches sync.Pool

// trim decodes a program from its text form, and trims it. Each x{0,n} with n of at least longGap
// becomes x*: see [relaxGaps].
func trim(text string, longGap int) trimmedProgram {
	m, _ := trimScratches.Get().(*trimScratch)
	if m == nil {
		m = new(trimScratch)
	}
	defer trimScratches.Put(m)
	m.whole = decodeInto(m.whole, text)
	m.runs = runsOf(m.runs, m.whole)
	p := trimmedProgram{exactWithin: relaxGaps(m.whole, m.runs, longGap)}
	isKept := func(pc int) bool { return pc == 0 || m.whole[pc].Op != OpSave && m.whole[pc].Op != OpFail }
	kept := int32(0)
	m.places = m.places[:0]
	for pc := range m.whole {
		m.places = append(m.places, kept)
		if isKept(pc) {
			kept++
		}
	}
	place := func(pc int32) int32 {
		if pc = pastSaves(m.whole, pc); int(pc) < len(m.whole) && isKept(int(pc)) {
			return m.places[pc]
		}
		return kept
	}
	p.instructions, p.origins = make([]Instruction, 0, kept+1), make([]int32, 0, kept)
	for pc, in := range m.whole {
		if isKept(pc) {
			in.Next, in.Other = place(in.Next), place(in.Other)
			p.instructions, p.origins = append(p.instructions, in), append(p.origins, int32(pc))
		}
	}
	p.instructions = append(p.instructions, Instruction{Op: OpFail})
	return p
}

// pastSaves returns the first instruction of program, on the path from pc, that is not an OpSave.
func pastSaves(program []Instruction, pc int32) int32 {
	for int(pc) < len(program) && program[pc].Op == OpSave {
		pc = program[pc].Next
	}
	return pc
}

// place returns the index in p of the instruction that had index origin in the original program.
// For an instruction that was trimmed away, it returns the index of the final OpFail.
func (p *trimmedProgram) place(origin int) int32 {
	if pc, kept := slices.BinarySearch(p.origins, int32(origin)); kept {
		return int32(pc)
	}
	return int32(len(p.origins))
}

// onlySources returns, for each instruction of p, the one instruction that leads to it. The element
// is noSource if there is none, and manySources if there are several.
func (p *trimmedProgram) onlySources() []int32 {
	sources := slices.Repeat([]int32{noSource}, len(p.instructions))
	note := func(from int, to int32) {
		if sources[to] == noSource {
			sources[to] = int32(from)
		} else {
			sources[to] = manySources
		}
	}
	for pc, in := range p.instructions {
		if in.Op != OpMatch && in.Op != OpFail {
			note(pc, in.Next)
		}
		if in.Op == OpSplit {
			note(pc, in.Other)
		}
	}
	return sources
}

const noSource, manySources = -1, -2

// fixedPrefix returns the text that a match has read when it comes to instruction pc. ok is false
// unless that is always the same short text, with no assertion on the way. sources is the result of
// onlySources.
func (p *trimmedProgram) fixedPrefix(pc int32, sources []int32) (prefix string, ok bool) {
	const longest = 16
	var chars []rune
	for pc != 0 && sources[pc] >= 0 && len(chars) < longest {
		pc = sources[pc]
		switch in := &p.instructions[pc]; {
		case in.Op == OpChar && in.Arg != utf8.RuneError && utf8.ValidRune(in.Arg):
			chars = append(chars, in.Arg)
		case in.Op != OpSplit && in.Op != OpSave:
			return "", false
		}
	}
	if pc != 0 || sources[0] != noSource {
		return "", false
	}
	slices.Reverse(chars)
	return string(chars), true
}

// keepsPreference reports whether p, among matches of up to p.exactWithin characters, prefers the
// same one as the original program. That is in doubt only if a loop x* can be left and entered again
// without a character between, as in (?:a{0,40}?)+. A closure passes the one split of x* only once,
// but passes two different splits of x{0,n}.
func (p *trimmedProgram) keepsPreference() bool {
	if p.exactWithin == 0 {
		return true
	}
	closure, always := NewClosure(p.instructions), func(Assertion) bool { return true }
	for pc, split := range p.instructions {
		for _, way := range [...][2]int32{{split.Next, split.Other}, {split.Other, split.Next}} {
			consumer, exit := way[0], way[1]
			if x := &p.instructions[consumer]; split.Op != OpSplit || !x.consumes() || int(x.Next) != pc {
				continue
			}
			closure.Reset()
			closure.Push(exit)
			for reached := closure.Next(always); reached >= 0; reached = closure.Next(always) {
				if reached == consumer {
					return false
				}
			}
		}
	}
	return true
}

// An optionalIteration describes one of the n splits of a counted loop x{0,n}. The split either
// goes to consumer, the instruction for x, or leaves the loop for exit.
type optionalIteration struct {
	consumer, exit int32
	first          int32 // the split of the loop's first iteration
	iterations     int32 // how many are left, including this one
}

// runsOf finds the counted loops over one character in a program. The result has an element for
// each instruction, which is zero unless the instruction is a split of such a loop. It uses the
// memory of buffer if that is large enough.
func runsOf(buffer []optionalIteration, program []Instruction) []optionalIteration {
	runs := append(buffer[:0], make([]optionalIteration, len(program))...)
	for pc, split := range slices.Backward(program) {
		if split.Op != OpSplit {
			continue
		}
		for _, r := range [...]optionalIteration{{consumer: split.Next, exit: split.Other}, {consumer: split.Other, exit: split.Next}} {
			x := &program[r.consumer]
			if !x.consumes() {
				continue
			}
			// The splits of one loop are all greedy or all lazy. In (?:x{1,9}?)?, the first is not one of them.
			later, same := runs[x.Next], program[runs[x.Next].consumer]
			prefersAlike := (split.Next == r.exit) == (program[x.Next].Next == r.exit)
			if later.iterations > 0 && later.exit == r.exit && prefersAlike && same.Op == x.Op && same.Arg == x.Arg {
				r.iterations = later.iterations + 1
			} else if x.Next != r.exit {
				continue
			}
			r.iterations, r.first = max(r.iterations, 1), int32(pc)
			runs[pc] = r
		}
	}
	for pc := range runs {
		if r := runs[pc]; r.iterations > 1 {
			runs[program[r.consumer].Next].first = r.first
		}
	}
	return runs
}

// relaxGaps rewrites each x{0,n} with n of at least longGap into x*, which saves a DFA from having
// states for every count. The program then matches more than before. relaxGaps returns the least
// such n: a match of up to that many characters is still a match of the original program. It
// returns 0 if it changed nothing. runs is the result of [runsOf] for program.
func relaxGaps(program []Instruction, runs []optionalIteration, longGap int) (exactWithin int) {
	for pc, r := range runs {
		switch {
		case r.iterations == 0 || int(runs[r.first].iterations) < longGap:
		case int(r.first) == pc:
			program[r.consumer].Next = r.first
			exactWithin = min(cmp.Or(exactWithin, math.MaxInt), int(r.iterations))
		default:
			program[pc], program[r.consumer] = Instruction{Op: OpFail}, Instruction{Op: OpFail}
		}
	}
	return exactWithin
}

// reversed returns a program that matches the same texts as forward, read from right to left, and
// the instruction at which it starts. Instruction pc of the result stands for the position just
// before instruction pc of forward, so both programs can be entered at the same literal factor.
// OpSave serves as a plain jump in the result.
func reversed(forward []Instruction, runs []optionalIteration) (back []Instruction, entry int) {
	back = make([]Instruction, len(forward), 2*len(forward))
	for pc := range back {
		back[pc].Op = OpFail
	}
	add := func(in Instruction) int32 {
		back = append(back, in)
		return int32(len(back) - 1)
	}
	// link makes way one of the continuations of instruction from. If from already has one, it
	// becomes a split.
	link := func(from int32, way Instruction) {
		if back[from].Op != OpFail {
			first, second := way.Next, add(back[from])
			if way.Op != OpSave {
				first = add(way)
			}
			way = Instruction{Op: OpSplit, Next: first, Other: second}
		}
		back[from] = way
	}
	entry = -1
	for pc, in := range forward {
		jump := Instruction{Op: OpSave, Next: int32(pc)}
		switch r := runs[pc]; {
		case in.Op == OpMatch:
			entry = pc
		case r.iterations > 0 && int(r.first) != pc:
			// Give the reversed x{0,n} the same shape as a forward one: entered at one end, and
			// left from any iteration.
			link(r.consumer, jump)
			link(int32(pc), Instruction{Op: OpSave, Next: r.first})
		case in.Op == OpSplit:
			link(in.Next, jump)
			link(in.Other, jump)
		case in.Op != OpFail:
			from := in.Next
			in.Next = int32(pc)
			link(from, in)
		}
	}
	link(0, Instruction{Op: OpMatch})
	if entry < 0 {
		entry = int(add(Instruction{Op: OpFail}))
	}
	return back, entry
}
