package matcher

import (
	"fmt"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/rulegen/rulegen/codegen/internal/gen"
	"github.com/rulegen/rulegen/hir/match"
	"github.com/rulegen/rulegen/ir/pattern"
)

// tables declares the constants, tables and parts that the matchers of one file refer to. Each is
// named after the first regex that needs it, and later regexes share it.
type tables struct {
	file    *gen.File
	matcher *match.Matcher
	known   map[tableKey]string
	// declarations holds the new tables, which are output after the current matcher's functions.
	declarations []jen.Code
}

type tableKey struct{ role, content string }

func (t *tables) begin(matcher *match.Matcher) {
	t.matcher, t.declarations = matcher, nil
}

// shared returns the name of the table with the given role and content. If there is none yet, it
// calls declare for the table's comment and code. A table whose content is "" is never shared.
func (t *tables) shared(role, content string, declare func(name string) (about string, code *jen.Statement)) string {
	key := tableKey{role, content}
	if name, ok := t.known[key]; ok {
		return name
	}
	name := tableName(t.file, t.matcher.Regex, role)
	if content != "" {
		t.known[key] = name
	}
	about, code := declare(name)
	t.declarations = append(t.declarations, gen.Comment(name+" "+about+".").Line().Add(code).Line())
	return name
}

// constant returns the name of a package-level string constant with the given value, and declares
// it unless the file has one with the same role and value. role ends the name, and about follows
// "holds" in its comment.
func (t *tables) constant(role, about, value string) string {
	return t.shared(role, value, func(name string) (string, *jen.Statement) {
		return "holds " + about, jen.Const().Id(name).Op("=").Add(gen.Bytes(value))
	})
}

// static returns a reference to the package-level variable that role and content identify. If the
// file has none yet, static declares one that is initialized by value(). role ends its name, and
// about follows the name in its comment.
func (t *tables) static(role, content, about string, value func() *jen.Statement) *jen.Statement {
	return jen.Id(t.shared(role, content, func(name string) (string, *jen.Statement) {
		return about, jen.Var().Id(name).Op("=").Add(value())
	}))
}

func hex(n uint64) *jen.Statement { return jen.Id(fmt.Sprintf("%#x", n)) }

func digit(set bool) byte {
	if set {
		return '1'
	}
	return '0'
}

// byteTable returns a string constant that has '1' at the index of each member of set, and '0'
// elsewhere.
func (t *tables) byteTable(set pattern.ByteSet) *jen.Statement {
	var table [256]byte
	for b := range table {
		table[b] = digit(set.Has(byte(b)))
	}
	return jen.Id(t.constant("Is"+byteSetTopic(set), "'1' for each byte of "+set.String(), string(table[:])))
}

func (t *tables) byteArray(size int, values []byte) *jen.Statement {
	return jen.Index(jen.Lit(size)).Add(t.file.Universe("byte"), gen.Numbers(values))
}

func (t *tables) nibbles(tables match.Nibbles) *jen.Statement {
	return jen.Values(gen.Field("Low", t.byteArray(16, tables.Low[:])), gen.Field("High", t.byteArray(16, tables.High[:])))
}

// byteSet returns a pointer to set in the form that the runtime's kernels take. That form is exact
// for an ASCII set, and may hold extra bytes for others.
func (t *tables) byteSet(set pattern.ByteSet) *jen.Statement {
	return jen.Op("&").Add(t.static(byteSetTopic(set)+"Set", fmt.Sprint([4]uint64(set)), "is "+set.String(), func() *jen.Statement {
		tables, _ := match.NibblesOf(set)
		return t.file.Matching("ByteSet").Add(t.nibbles(tables))
	}))
}

// charSet returns a variable that holds set as the runtime's CharSet.
func (t *tables) charSet(set pattern.Set) *jen.Statement {
	return t.static(setTopic(set)+"Ranges", fmt.Sprint([]pattern.Range(set)), "is "+set.String(), func() *jen.Statement {
		// If the set has some but not all of the two-byte characters, extend its bitmap to cover
		// those, which saves searching its ranges for them.
		direct := pattern.ASCII
		if twoBytes := (pattern.Set{{Lo: 0x80, Hi: 0x7FF}}); set.Overlaps(twoBytes) && !twoBytes.Within(set) {
			direct = twoByteChars
		}
		low := bitmapOf(set, direct)
		high := set.Minus(direct).Ends()
		return t.file.Matching("CharSet").Add(gen.Lines(
			gen.Field("Low", gen.Bytes(string(low))), gen.Field("High", jen.Index().Add(t.file.Universe("rune"), gen.Numbers(high)))))
	})
}

// twoByteChars holds the characters that take at most two bytes in UTF-8.
var twoByteChars = pattern.Set{{Lo: 0, Hi: 0x7FF}}

// bitmapOf returns a bit for each character of covered, a range that starts at 0. The bit is 1 for
// a member of set.
func bitmapOf(set, covered pattern.Set) []byte {
	bitmap := make([]byte, covered.Len()/8)
	for c := range set.Intersect(covered).Chars() {
		bitmap[c>>3] |= 1 << (c & 7)
	}
	return bitmap
}

func (t *tables) filter(filter *match.Filter) *jen.Statement {
	return t.static("Filter", "", "finds "+filter.String(), func() *jen.Statement { return t.filterLiteral(filter) })
}

// filterTypes holds the name of the runtime's type for each kind of filter.
var filterTypes = [...]string{match.BytesFilter: "Bytes", match.SetsFilter: "Sets", match.TeddyFilter: "Teddy", match.RunFilter: "Run"}

func (t *tables) filterLiteral(filter *match.Filter) *jen.Statement {
	var offsets, ors, values []byte
	var sets []jen.Code
	for _, probe := range filter.Probes {
		or, value, _ := probe.Bytes.Masked()
		offsets, ors, values = append(offsets, byte(probe.Offset)), append(ors, or), append(values, value)
		tables := probe.Buckets
		if filter.Kind != match.TeddyFilter {
			tables, _ = match.NibblesOf(probe.Bytes)
		}
		sets = append(sets, t.nibbles(tables))
	}
	literal, fields := t.file.Matching(filterTypes[filter.Kind]), []jen.Code{gen.Field("Count", jen.Lit(len(offsets)))}
	switch filter.Kind {
	case match.RunFilter:
		return literal.Values(gen.Field("Length", jen.Lit(filter.Length)), gen.Field("Set", t.file.Matching("ByteSet").Add(sets[0])))
	case match.BytesFilter:
		fields = append(fields, gen.Field("Offset", t.byteArray(3, offsets)), gen.Field("Or", t.byteArray(3, ors)), gen.Field("Value", t.byteArray(3, values)))
	default:
		fields = append(fields, gen.Field("Offset", t.byteArray(4, offsets)), gen.Field("Set", jen.Index(jen.Lit(4)).Add(t.file.Matching("ByteSet"), gen.Lines(sets...))))
	}
	if filter.Prefix != "" {
		fields = append(fields, gen.Field("Prefix", jen.Lit(filter.Prefix)))
	}
	if rare := filter.Rare; rare != nil {
		chars := jen.Lit(string(slices.Collect(rare.Bytes.All())))
		fields = append(fields, gen.Field("Rare", t.file.Matching("Rare").Values(gen.Field("Chars", chars), gen.Field("Offset", jen.Lit(rare.Offset)))))
	}
	return literal.Values(fields...)
}

func (t *tables) dictionary(words *match.Trie) *jen.Statement {
	return t.static("Words", "", "is the "+words.String(), func() *jen.Statement { return DictionaryLiteral(t.file, words) })
}

// DictionaryLiteral returns a composite literal of the runtime's type Dictionary for an
// Aho-Corasick automaton.
func DictionaryLiteral(file *gen.File, words *match.Trie) *jen.Statement {
	return file.Matching("Dictionary").Add(gen.Lines(
		gen.Field("Classes", gen.Bytes(words.Classes)), gen.Field("DenseEnd", jen.Lit(int(words.DenseEnd))),
		gen.Field("QuietEnd", jen.Lit(int(words.QuietEnd))), gen.Field("Start", jen.Lit(int(words.Start))), gen.Field("Table", gen.Bytes(words.Table)),
	))
}

func (t *tables) dfa(d *match.DFA) *jen.Statement {
	return t.static("DFA", fmt.Sprintf("%p", d), "is a "+d.String(), func() *jen.Statement { return t.dfaLiteral(d) })
}

func (t *tables) dfaLiteral(d *match.DFA) *jen.Statement {
	quarter := (len(d.Next[0]) + 3) / 4 // the runtime's state n is at n quarter-rows
	var next, starts []int
	for _, row := range d.Next {
		for _, to := range row {
			next = append(next, to*quarter)
		}
		next = append(next, make([]int, 4*quarter-len(row))...)
	}
	for _, state := range d.Starts {
		starts = append(starts, state*quarter)
	}
	uint16s := func() *jen.Statement { return jen.Index().Add(t.file.Universe("uint16")) }
	return t.file.Matching("DFA").Add(gen.Lines(
		gen.Field("Classes", gen.Bytes(string(d.Classes[:]))),
		gen.Field("WideFrom", jen.Index().Add(t.file.Universe("rune"), gen.Numbers(d.WideFrom))),
		gen.Field("WideClasses", gen.Bytes(string(d.WideClasses))),
		gen.Field("Matched", jen.Lit(d.Matched*quarter)),
		gen.Field("Starts", uint16s().Add(gen.Numbers(starts))),
		gen.Field("Next", uint16s().Add(gen.Numbers(next))),
	))
}

// byteClasses returns the name of a string constant that holds the class of each byte.
func (t *tables) byteClasses(classes [256]uint8) string {
	return t.constant("ByteClasses", "the byte class of each byte", string(classes[:]))
}

// recognizer declares the tables of the DFA r, and returns their names: classes maps a byte to its
// class, and next gives the next state. If packed is set, next has one uint64 for each class, and
// otherwise one byte for each class and state.
func (t *tables) recognizer(r *match.Recognizer, packed bool) (classes, next string) {
	classes = t.byteClasses(r.Classes)
	var rows []jen.Code
	var table []byte
	for class := range r.Next[0] {
		var row uint64
		for state := range r.Next {
			table = append(table, byte(r.Next[state][class]))
			row |= uint64(r.Next[state][class]*match.PackedBits) << (state * match.PackedBits)
		}
		rows = append(rows, hex(row))
	}
	if !packed {
		return classes, t.constant("Next", "the next state, by byte class and state", string(table))
	}
	return classes, t.shared("Rows", "", func(name string) (string, *jen.Statement) {
		return "holds, for each byte class, the next state of every state, in 6 bits each", jen.Var().Id(name).Op("=").Index(jen.Lit(match.PackedClasses)).Add(t.file.Universe("uint64")).Values(rows...)
	})
}
