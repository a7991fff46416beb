// Package facts is what the random rule sets look at.
package facts

import (
	"errors"
	"math"
	"math/rand/v2"
	"time"
)

type Tier string

type Place struct{ Zip uint16 }

type Customer struct {
	Age  int
	Tier Tier
	Home *Place
}

type Line struct {
	SKU   Tier
	Count uint8
}

type Event struct {
	Country, Path, Text string
	Amount, Count       int
	Small               int8
	Big                 uint64
	Score               float64
	Ratio               float32
	Flag, Other         bool
	At                  time.Time
	Wait                time.Duration
	Customer            *Customer
	Attrs               map[string]string
	Tags                []string
	Items               []int
	Lines               []Line
	Refs                []*Line

	Calls []int // every Go call, by its argument
}

// Note is a call that changes no fact.
func (e *Event) Note(id int) bool {
	e.Calls = append(e.Calls, id)
	return (id+len(e.Calls))%3 != 0
}

// Try is a call that sometimes fails.
func (e *Event) Try(id int) (int, error) {
	if !e.Note(id) && e.Small == 0 {
		return 0, errors.New("refused")
	}
	return (id + e.Count) % 4, nil
}

// Shake changes all facts, those behind pointers, maps and slices in place.
func (e *Event) Shake(id int) bool {
	old, calls := *e, e.Calls
	*e = *Random(uint64(id + 1000*e.Count + int(e.Small)))
	e.Calls = calls
	if old.Customer != nil && e.Customer != nil {
		*old.Customer, e.Customer = *e.Customer, old.Customer
	}
	if len(old.Tags) > 0 && len(e.Tags) > 0 {
		old.Tags[0], e.Tags = e.Tags[0], old.Tags
	}
	return e.Note(id)
}

// Nudge changes Amount and Flag alone.
func (e *Event) Nudge(id int) bool {
	e.Amount, e.Flag = (e.Amount+1)%4, !e.Flag
	return e.Note(id)
}

// Retag changes the first tag alone.
func (e *Event) Retag(id int) bool {
	if len(e.Tags) > 0 {
		e.Tags[0] = []string{"new", "vip", "gift"}[id%3]
	}
	return e.Note(id)
}

// Random returns the event for a seed. Its values lie on and beside the rules' constants.
func Random(seed uint64) *Event {
	r := rand.New(rand.NewPCG(seed, 1))
	day := time.Date(2026, 1, 2, 0, 0, 0, 0, time.UTC)
	e := &Event{
		Country: pick(r, "DE", "FR", "US", "KP", "", "D", "DEU", "DE\x00", "中国"),
		Path:    pick(r, "", "/", "/api", "/api/", "/api/v1/users", "/api/v1/users/7", "/api/v1/usert", "/api/v2", "/apj", "/img/a", "\xff", "\xff\xff1"),
		Amount:  pick(r, -1, 0, 1, 2, 3, 4, 5, 6, 1000, 1001, 70000, math.MinInt, math.MaxInt),
		Count:   r.IntN(6),
		Small:   pick[int8](r, -128, -1, 0, 1, 2, 127),
		Big:     pick[uint64](r, 0, 1, 2, 1<<63-1, 1<<63, math.MaxUint64),
		Score:   pick(r, math.NaN(), math.Inf(-1), -0.5, math.Copysign(0, -1), 0, 0.1, 0.5, math.Nextafter(0.5, 1), 2, math.Inf(1)),
		Ratio:   pick(r, float32(math.NaN()), 0, 0.1, 0.5, 1),
		Flag:    r.IntN(2) == 0,
		Other:   r.IntN(2) == 0,
		At:      pick(r, time.Time{}, day.Add(-1), day, day.Add(1), day.In(time.FixedZone("", 3600)), day.AddDate(0, 0, 1), day.AddDate(900, 0, 0)),
		Wait:    pick(r, -time.Second, 0, time.Second, time.Minute, time.Hour),
		Items:   r.Perm(r.IntN(4)),
	}
	for range r.IntN(4) {
		e.Text += pick(r, "fox", "Fox", "FOX ", "firefox/12", "kiss", "\u212Ai\u017Fs", "KISS", "мир", "МИР", "a\xffb", "a\uFFFDb", "box", "dog 7", " ", "\n")
	}
	for range r.IntN(3) {
		e.Tags = append(e.Tags, pick(r, "vip", "new", "gift", "vi", ""))
	}
	for i := range r.IntN(3) {
		e.Lines = append(e.Lines, Line{pick[Tier](r, "a", "b", "c", ""), uint8(r.IntN(3))})
		e.Refs = append(e.Refs, pick(r, &e.Lines[i], &e.Lines[0], &e.Lines[0], nil))
	}
	if r.IntN(8) > 0 {
		e.Customer = &Customer{Age: r.IntN(6), Tier: pick[Tier](r, "gold", "silver", "")}
		if r.IntN(4) > 0 {
			e.Customer.Home = &Place{uint16(r.IntN(4))}
		}
	}
	if r.IntN(8) > 0 {
		e.Attrs = map[string]string{"os": pick(r, "ios", "linux", "")}
		for range r.IntN(6) { // fewer keys than the rules name, or more
			e.Attrs[pick(r, "a", "b", "c", "d", "e")] = ""
		}
	}
	return e
}

func pick[T any](r *rand.Rand, values ...T) T { return values[r.IntN(len(values))] }

// Outcome is all that can be seen of one evaluation.
type Outcome struct {
	Result, Error string
	Lines         []int // of the rules that fired
}

// A Set evaluates a rule set and its Explain variant, each on an event of its own.
type Set func(plain, explained *Event, limit int) (Outcome, Outcome)
