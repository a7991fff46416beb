package cond

import (
	"go/constant"
	"go/token"
	"math"
	"math/big"
	"slices"
	"time"

	"github.com/rulegen/rulegen/ir"
)

// values are those that a test allows a key.
type values struct {
	key   *Key
	set   Set
	rest  Set        // the others, once asked for
	texts []textSpan // stand for set until the key's bounds are known
}

// A textSpan is the strings from lo up to, but without, end.
type textSpan struct {
	lo, end string
	endless bool
}

func (v *values) where(want bool) Set {
	if want {
		return v.set
	}
	if v.rest == nil {
		v.rest = v.key.Domain.Minus(v.set)
	}
	return v.rest
}

// A listName identifies `x in list`, so that a long list that many rules name is read once.
type listName struct {
	key  *Key
	list *ir.ConstSet
}

// Each use of a named list may cost as much as the list is long, though it adds one word to
// the source. Once such uses have added up to maxRepeatedValues, the rest are boolean keys.
const (
	longList          = 64
	maxRepeatedValues = 1 << 18
)

// oneOf describes `x in list`, or returns nil.
func (d *describer) oneOf(x *term, list *ir.ConstSet) *values {
	key := d.key(x.unconverted(), Value)
	if key == nil || len(list.Values) == 0 {
		return nil
	}
	if len(list.Values) >= longList && d.seenLists[list] {
		if d.repeatedValues > maxRepeatedValues {
			return nil
		}
		d.repeatedValues += len(list.Values)
	}
	d.seenLists[list] = true
	name := listName{key, list}
	if v := d.lists[name]; v != nil {
		return v
	}
	v := &values{key: key}
	var spans []Span
	for _, c := range list.Values {
		if key.Kind == Text {
			text := constant.StringVal(c.Value)
			v.texts = append(v.texts, textSpan{lo: text, end: text + "\x00"})
		} else if set, ok := compareOrdinal(key, token.EQL, c); ok {
			spans = append(spans, set...)
		} else {
			return nil
		}
	}
	if v.set = NewSet(spans); key.Kind == Text {
		d.texts = append(d.texts, v)
	}
	d.lists[name] = v
	return v
}

// against describes `x op c` where c is a constant, or returns nil. op is not NEQ.
func (d *describer) against(x *term, op token.Token, c *term) *values {
	limit := c.unconverted().node
	switch limit.(type) {
	case *ir.Const, *ir.Time:
	default:
		return nil
	}
	key := d.key(x.unconverted(), Value)
	if key == nil {
		return nil
	}
	if key.Kind != Text {
		if set, ok := compareOrdinal(key, op, limit); ok {
			return &values{key: key, set: set}
		}
		return nil
	}
	text, _ := c.text()
	next := text + "\x00"
	switch op {
	case token.LSS:
		return d.textValues(key, textSpan{end: text})
	case token.LEQ:
		return d.textValues(key, textSpan{end: next})
	case token.GTR:
		return d.textValues(key, textSpan{lo: next, endless: true})
	case token.GEQ:
		return d.textValues(key, textSpan{lo: text, endless: true})
	}
	return d.textValues(key, textSpan{lo: text, end: next})
}

func (d *describer) prefixed(key *Key, prefix string) *values {
	end := afterPrefix(prefix)
	return d.textValues(key, textSpan{lo: prefix, end: end, endless: end == ""})
}

// afterPrefix is the least string above all that start with prefix, or "" if there is none.
func afterPrefix(prefix string) string {
	end := []byte(prefix)
	for len(end) > 0 && end[len(end)-1] == 0xFF {
		end = end[:len(end)-1]
	}
	if len(end) > 0 {
		end[len(end)-1]++
	}
	return string(end)
}

func (d *describer) textValues(key *Key, span textSpan) *values {
	v := &values{key: key, texts: []textSpan{span}}
	d.texts = append(d.texts, v)
	return v
}

// rankTexts gives each Text key its bounds, and each test on one its set.
func (d *describer) rankTexts() {
	ranks := make([]map[string]uint64, len(d.Keys))
	for _, v := range d.texts {
		if ranks[v.key.ID] == nil {
			ranks[v.key.ID] = map[string]uint64{"": 0}
		}
		for _, span := range v.texts {
			ranks[v.key.ID][span.lo], ranks[v.key.ID][span.end] = 0, 0
		}
	}
	for _, key := range d.Keys {
		if key.Kind != Text {
			continue
		}
		for bound := range ranks[key.ID] {
			if bound != "" {
				key.Bounds = append(key.Bounds, bound)
			}
		}
		slices.Sort(key.Bounds)
		for i, bound := range key.Bounds {
			ranks[key.ID][bound] = uint64(i + 1)
		}
		key.Domain = Set{{0, uint64(len(key.Bounds))}}
	}
	for _, v := range d.texts {
		spans := make([]Span, 0, len(v.texts))
		for _, span := range v.texts {
			lo, end := ranks[v.key.ID][span.lo], ranks[v.key.ID][span.end]
			if span.endless {
				end = uint64(len(v.key.Bounds)) + 1
			}
			if lo < end {
				spans = append(spans, Span{lo, end - 1})
			}
		}
		v.set, v.texts = NewSet(spans), nil
	}
	d.texts = nil
}

// Word returns the one string that has an ordinal of a Text key, if there is just one.
func (k *Key) Word(ordinal uint64) (string, bool) {
	lo, end := k.between(Span{ordinal, ordinal})
	return lo, len(end) == len(lo)+1 && end == lo+"\x00"
}

// Prefix returns a string that all strings in a span of a Text key start with.
func (k *Key) Prefix(span Span) string {
	if lo, end := k.between(span); end != "" && end <= afterPrefix(lo) {
		return lo
	}
	return ""
}

// between returns the least string in span and the least above it, or "" for none.
func (k *Key) between(span Span) (lo, end string) {
	if span.Lo > 0 {
		lo = k.Bounds[span.Lo-1]
	}
	if span.Hi < uint64(len(k.Bounds)) {
		end = k.Bounds[span.Hi]
	}
	return lo, end
}

// compareOrdinal returns the ordinals of key that stand in relation op to a constant.
func compareOrdinal(key *Key, op token.Token, limit ir.Expr) (Set, bool) {
	at, exact, ok := ordinalOf(key.Kind, limit)
	if !ok {
		return nil, false
	}
	lo, hi := uint64(0), uint64(math.MaxUint64)
	if key.Kind == Float {
		hi = ordinalInf
	}
	switch {
	case op == token.EQL && !exact, op == token.LSS && exact && at == lo, (op == token.GTR || op == token.GEQ && !exact) && at == hi:
		return nil, true
	case op == token.EQL:
		lo, hi = at, at
	case op == token.LSS && exact:
		hi = at - 1
	case op == token.LSS, op == token.LEQ:
		hi = at
	case op == token.GEQ && exact:
		lo = at
	default:
		lo = at + 1
	}
	return key.Domain.Intersect(Set{{lo, hi}}), true
}

// ordinalOf returns the greatest ordinal of a kind whose value is at most a constant,
// and whether its value is that constant.
func ordinalOf(kind Kind, limit ir.Expr) (ordinal uint64, exact, ok bool) {
	if t, isTime := limit.(*ir.Time); isTime {
		// Well inside the years that nanoseconds can count, which are 1678 to 2262.
		ok = t.Value.After(time.Unix(-9e9, 0)) && t.Value.Before(time.Unix(9e9, 0))
		return uint64(t.Value.UnixNano()) + ordinalZero, true, ok && kind == Time
	}
	c := limit.(*ir.Const)
	switch kind {
	case Bool:
		if constant.BoolVal(c.Value) {
			ordinal = 1
		}
		return ordinal, true, true
	case Float:
		v, exact := constant.Float64Val(c.Value)
		return floatOrdinal(v), true, exact
	case Int, Uint:
		if kind == Int && c.Value.Kind() == constant.Int {
			v, fits := constant.Int64Val(c.Value)
			return uint64(v) + ordinalZero, true, fits
		}
		value := c.Rat()
		floor := new(big.Int).Div(value.Num(), value.Denom())
		if kind == Int {
			return uint64(floor.Int64()) + ordinalZero, value.IsInt(), floor.IsInt64()
		}
		return floor.Uint64(), value.IsInt(), floor.IsUint64()
	}
	return 0, false, false
}
