package match

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/pattern"
)

// String lists the matcher's operators.
func (m *Matcher) String() string {
	var b strings.Builder
	b.WriteString("find:\n")
	m.Find.write(&b)
	if m.Test != nil {
		b.WriteString("test:\n")
		m.Test.write(&b)
	}
	if m.Short != nil {
		fmt.Fprintf(&b, "short: %s\n", m.Short)
	}
	if m.Engine != nil {
		fmt.Fprintf(&b, "engine: %s\n", m.Engine)
	}
	return b.String()
}

func (r *Routine) write(b *strings.Builder) {
	line := func(show bool, text string) {
		if show {
			b.WriteString("  " + text + "\n")
		}
	}
	line(r.Anchored, "ANCHORED")
	line(r.Budgeted, "BUDGETED")
	if r.Screen != nil {
		line(true, "SCREEN by "+r.Screen.String())
	}
	line(r.GroupsInVariables && r.Groups > 1, "GROUPS in variables")
	line(r.IterationsInFrame > 0 && r.Body.Pushes(), "STACK for "+ir.Counted(r.IterationsInFrame, "iteration"))
	line(r.SlidesStack, "STACK slides"+note(r.TinyStack, " at once"))
	line(r.MinLength > 0, fmt.Sprint("LENGTH at least ", r.MinLength))
	line(r.MaxLength > 0, fmt.Sprint("LENGTH at most ", r.MaxLength))
	line(r.FromEnd != nil, "SEARCH from the end, back over "+Steps(r.FromEnd))
	if r.Skip != nil {
		line(true, "SEARCH find "+r.Skip.String()+note(r.Skip.OnlyFirstByte.Len() > 0, "; in a short text, "+Seq([]pattern.ByteSet{r.Skip.OnlyFirstByte})))
	}
	line(r.FirstChars != nil, "SEARCH find "+r.FirstChars.String()+", by decoding")
	line(r.NotAfter != nil, "SEARCH past each run of "+r.NotAfter.String())
	line(r.WholeChars, "ASSERT between characters")
	if r.Tagged != nil {
		line(true, fmt.Sprintf("TAGGED DFA of %s, up to %d bytes", ir.Counted(len(r.Tagged.Next), "state"), r.TaggedLength))
	}
	r.Body.write(b, "  ")
	line(r.GroupsFromEngine, "RESOLVE groups")
}

func (block Block) write(b *strings.Builder, indent string) {
	section := func(title string, inner Block) {
		if len(inner) > 0 {
			b.WriteString(indent + "  " + title + ":\n")
			inner.write(b, indent+"    ")
		}
	}
	for _, op := range block {
		b.WriteString(indent + op.String() + "\n")
		switch op := op.(type) {
		case *Try:
			op.Body.write(b, indent+"  ")
		case *Part:
			op.Body.write(b, indent+"  ")
		case *CountSet:
			section("run", op.Guarded)
		case *Count:
			section("iteration", op.Body)
			section("undo", op.Undo)
		case *Condition:
			section("ok", op.OK)
			section("fail", op.Fail)
		case *Dispatch:
			for i, arm := range op.Arms {
				fmt.Fprintf(b, "%s  arm %d %s:\n", indent, i, arm)
				arm.Body.write(b, indent+"    ")
				section("undo", arm.Undo)
			}
		}
	}
}

// note returns text if show is set, and otherwise "".
func note(show bool, text string) string {
	if show {
		return text
	}
	return ""
}

// Seq formats a sequence of byte sets, with literal stretches in quotes and repeated sets counted,
// as in "id" \d{3}.
func Seq(seq []pattern.ByteSet) string {
	var parts []string
	for len(seq) > 0 {
		n := 1
		if seq[0].Len() == 1 {
			for n < len(seq) && seq[n].Len() == 1 {
				n++
			}
			text, _ := Text(seq[:n])
			parts = append(parts, strconv.Quote(text))
		} else {
			for n < len(seq) && seq[n] == seq[0] {
				n++
			}
			parts = append(parts, seq[0].String()+note(n > 1, pattern.Quantifier(n, n, false)))
		}
		seq = seq[n:]
	}
	return strings.Join(parts, " ")
}

// Steps describes backward steps in regex-like notation, as in `\d*, 3 bytes`, for comments and for
// `rulegen inspect`.
func Steps(steps []*Step) string {
	parts := make([]string, len(steps))
	for i, step := range steps {
		parts[i] = step.Bytes.String() + pattern.Quantifier(0, step.Max, false) + note(step.Vector, " by vector")
		if step.Bytes.Len() == 256 && step.Max != pattern.Unbounded {
			parts[i] = ir.Counted(step.Max, "byte")
		}
		parts[i] += note(step.Chars > 0, " within "+ir.Counted(step.Chars, "character"))
	}
	return strings.Join(parts, ", ")
}

func (s *Skip) String() string {
	switch {
	case len(s.Back) > 0:
		return s.Filter.String() + ", then back over " + Steps(s.Back) + note(s.Prefix != "", fmt.Sprintf(" and on to %.40q", s.Prefix)) +
			note(s.FirstBytes.Len() > 0, " and on to "+s.FirstBytes.String())
	case s.Distance < -1:
		return s.Filter.String() + ", from " + ir.Counted(-s.Distance, "byte") + " before the match"
	case s.Distance < 0:
		return s.Filter.String() + ", from the byte before the match"
	}
	return s.Filter.String() + note(s.Distance > 0, ", from "+ir.Counted(s.Distance, "byte")+" into the match") + note(s.Narrow != nil, ", narrowed by the DFA")
}

func (f *Filter) String() string {
	if f.Kind == RunFilter {
		return fmt.Sprintf("%d of %s in a seq", f.Length, f.Probes[0].Bytes)
	}
	parts := make([]string, len(f.Probes))
	for i, probe := range f.Probes {
		parts[i] = fmt.Sprintf("%s at +%d", Seq([]pattern.ByteSet{probe.Bytes}), probe.Offset)
	}
	return strings.Join(parts, " and ") + note(f.Kind == TeddyFilter, ", in buckets (Teddy)")
}

func (e *Engine) String() string {
	return "an NFA of " + ir.Counted(len(e.Program), "instruction") + note(e.Backtrack, ", which may backtrack") + note(e.MinimalCache, ", keeping no states")
}

func (d *DFA) String() string { return "DFA of " + ir.Counted(len(d.Next), "state") }

func (b Bounds) String() string {
	return pattern.Quantifier(b.Min, b.Max, b.Lazy) + note(b.Possessive && b.Min != b.Max, " possessive")
}

func (s Scan) String() string {
	return [...]string{"each", "to the end", "to one byte", "to either byte", "to a space", "by vector"}[s]
}

func (s *Seek) String() string {
	switch {
	case s.Text != "":
		return "on to " + strconv.Quote(s.Text)
	case s.Over != nil:
		return "on over " + s.Over.Set.String() + note(s.Over.Scan != ScanEach, " "+s.Over.Scan.String()) +
			note(s.Offset > 0, " less "+ir.Counted(s.Offset, "byte"))
	}
	return "back to " + s.Bytes.String()
}

func (s Symbol) String() string {
	groups := fmt.Sprint(s.First) + note(s.Last > s.First, fmt.Sprint("..", s.Last))
	return [...]string{"cursor", "anchor " + groups, "none", "group " + groups, "saved " + groups}[s.Kind]
}

func (a *Arm) String() string {
	return "on " + a.Bytes.String() + note(a.End, " or the end") +
		note(a.Next > 0, fmt.Sprint(", else arm ", a.Next)+note(a.Final, ", final"))
}

func (s *Search) String() string {
	return "SEARCH " + Seq(s.Seq) + note(s.Fused, " fused") + note(s.Present, " present")
}

func (s *SearchOneOf) String() string { return "SEARCH " + Seqs(s.Seqs) }

func (s *SearchWord) String() string { return fmt.Sprintf("SEARCH one of %q", s.Words) }

// Seqs formats each of seqs with [Seq], and joins the results with " | ".
func Seqs(seqs [][]pattern.ByteSet) string {
	parts := make([]string, len(seqs))
	for i, seq := range seqs {
		parts[i] = Seq(seq)
	}
	return strings.Join(parts, " | ")
}

func (c *CountSet) String() string {
	text := "COUNT_SET " + c.Set.String() + c.Bounds.String() + note(c.Leading, " leading") + note(c.Located > 0, " located") + note(c.Inline, " inline") +
		note(c.Scan != ScanEach, ", scan "+c.Scan.String())
	if c.Seek != nil {
		text += ", find " + c.Seek.String()
	}
	return text
}

func (f *FixedFormat) String() string {
	return "FIXED_FORMAT of " + ir.Counted(f.Length(), "byte")
}

func (r *Recognize) String() string {
	return "RECOGNIZE by a DFA of " + ir.Counted(len(r.Recognizer.Next), "state") + note(r.Packed, ", packed") + note(r.Paired, ", paired")
}

func (s *SearchSet) String() string {
	return "SEARCH " + s.Set.String() + note(s.Inline, " inline") + note(s.Spelled != nil, " spelled")
}

func (c *CountSeq) String() string  { return "COUNT_SEQ (" + Seq(c.Seq) + ")" + c.Bounds.String() }
func (c *Count) String() string     { return "COUNT " + c.Bounds.String() }
func (*Part) String() string        { return "PART" }
func (c *Condition) String() string { return "CONDITION" + note(c.Final, " final") }
func (p *Pop) String() string       { return "POP " + note(p.OK, "ok") + note(!p.OK, "fail") }
func (d *Dispatch) String() string  { return "DISPATCH" + note(!d.Listed, " by table") }
func (d *Define) String() string    { return "DEFINE " + d.To.String() + " = " + d.From.String() }
func (p *Pack) String() string      { return fmt.Sprint("PACK ", p.Group, note(p.Name != "", " "+p.Name)) }
func (a *Automaton) String() string { return "AUTOMATON " + a.DFA.String() }
func (w *Words) String() string     { return "WORDS " + note(w.Find, "find ") + w.Dictionary.String() }
func (*Handover) String() string    { return "HANDOVER" }
func (a *Assert) String() string {
	return "ASSERT " + a.Assertion.String() + note(a.BeforeWord, " before a word")
}

func (t *Try) String() string {
	return "TRY" + note(t.Negated, " negative") + [...]string{"", " atomic", " lookahead", " lookbehind"}[t.Kind]
}

// Syntax returns a in the syntax of a pattern, such as (?<!\d).
func (a *AssertByte) Syntax() string {
	look := pattern.Node{Op: pattern.Look, Behind: a.Behind, Negated: a.Negated}
	return look.Opener() + a.Bytes.String() + ")"
}

func (a *AssertByte) String() string    { return "ASSERT " + a.Syntax() }
func (s *SearchBack) String() string    { return "SEARCH back " + Seq(s.Seq) }
func (s *SearchSetBack) String() string { return "SEARCH back " + s.Set.String() }
func (c *CountSetBack) String() string  { return "COUNT_SET back " + c.Set.String() + c.Bounds.String() }

func (l *Locate) String() string {
	return "LOCATE " + ir.Counted(len(l.Sets), "set") + note(l.Line, " in a line")
}
