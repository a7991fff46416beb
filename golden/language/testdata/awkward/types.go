package awkward

import (
	"errors"
	"fmt"
	"time"
)

type (
	Cents   int64
	Count   uint8
	Ratio   float32
	Tier    string
	Switch  bool
	Tiers   []Tier
	Prices  map[Tier]Cents
	Money   = Cents
	Instant = time.Time
	Check   func(int) bool
	Handle  *Base
	UUID    [4]byte
)

const (
	Gold    Tier  = "gold"
	Fee     Cents = 25
	Rate          = 1.15
	Huge          = 1 << 63
	Letter        = 'a'
	Million       = 1e6
)

func (c Cents) String() string { return fmt.Sprintf("%d.%02d", c/100, c%100) }
func (t Tiers) First() Tier    { return t[0] }

type Base struct{ ID int }

func (b Base) Double() int { return 2 * b.ID }
func (b *Base) Next() int  { return b.ID + 1 }

type Namer interface{ Name() string }

type named string

func (n named) Name() string { return string(n) }

type Middle struct {
	*Base
	Namer
}

type Outer struct {
	Middle
	time.Time
	Deep  **Base
	Held  Handle
	Boxed *Namer
	in    int
	Type  string
}

// Message and Address are written as protobuf writes them.
type Message struct{ Address *Address }

type Address struct{ City *string }

func (m *Message) GetAddress() *Address {
	if m == nil {
		return nil
	}
	return m.Address
}

func (a *Address) GetCity() string {
	if a == nil || a.City == nil {
		return ""
	}
	return *a.City
}

func (a Address) GetByValue() int { return 1 }
func (a *Address) Empty() bool    { return a == nil }

type Optional[T any] struct {
	Value T
	Set   bool
}

func (o Optional[T]) Or(fallback T) T {
	if o.Set {
		return o.Value
	}
	return fallback
}

type Point struct{ X, Y int }

type Holder struct {
	Grid    [2][3]int8
	Row     *[3]int
	Ages    []*uint8
	Bases   []Base
	ByName  map[string]Base
	ByPoint map[Point]string
	ByCount map[Count]int
	Nested  map[string]map[string][]int
	Any     map[string]any
	Bytes   []byte
	Times   []time.Time
	Check   Check
	On      Switch
	Anon    struct{ N int }
	Err     error
}

var (
	errNegative = errors.New("negative")
	threshold   = 10
	halve       = func(n int) int { return n / 2 }
	origin      = &Base{ID: 7}
	someone     = Namer(named("Li"))
	deep        = &origin
)

func isEven(n int) bool { return n%2 == 0 }

func positive(n int) error {
	if n < 0 {
		return errNegative
	}
	return nil
}

func total(first int8, rest ...Cents) Cents {
	sum := Cents(first)
	for _, c := range rest {
		sum += c
	}
	return sum
}

func typeOf(value any) string                                      { return fmt.Sprintf("%T", value) }
func show(s fmt.Stringer) string                                   { return s.String() }
func apply(f func(int) bool, n int) bool                           { return f(n) }
func next(b interface{ Next() int }) int                           { return b.Next() }
func pick[T any](first bool, a, b T) T                             { return map[bool]T{true: a, false: b}[first] }
func finds(r interface{ MatchString(string) bool }, s string) bool { return r.MatchString(s) }

// setting and keyOf use generated names, so they have types only once the rules are generated.
var setting, _ = Setting.Parse("size=3")

func keyOf(groups SettingGroups) string { return groups.Key }
