package facts

import (
	"database/sql"
	"net/netip"
	"time"
)

type (
	Cents  int64
	Points int16
	Tier   string
	Switch bool
)

const (
	Gold Tier  = "gold"
	Fee  Cents = 25
	Rate       = 1.15
)

type Base struct{ ID int }

func (b *Base) GetID() int { return b.ID }

type Inner struct {
	*Base
	I int
}

type Facts struct {
	I8     int8
	I      int
	U8     uint8
	U64    uint64
	F32    float32
	F64    float64
	Cents  Cents
	Points Points
	Text   string
	Tier   Tier
	Flag   bool
	Named  Switch
	Wait   time.Duration
	When   time.Time
	Age    *uint8
	Next   *Facts
	Ints   []int
	Tiers  []Tier
	Times  []time.Time
	Array  [2]uint8
	Counts map[uint8]int
	Any    any
	Func   func(int) int
	Inner  Inner
	Null   sql.NullInt32
	Addr   netip.Addr
}

func (f *Facts) GetNext() *Facts { return f.Next }

func first[T any](values ...T) T { return values[0] }
func total(values ...int) int    { return len(values) }
func boxed(value any) bool       { return value != nil }
func aged(age *uint8) bool       { return age != nil }

// These have types only once the rules are generated.
var (
	parts, _   = Pair.Parse("a=b")
	longest, _ = Twice(2)
)

func key(groups PairGroups) string { return groups.Key }
