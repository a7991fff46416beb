package bot

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"
)

var epoch = time.Date(2026, 1, 31, 9, 0, 0, 0, time.UTC)

func at(seconds int) time.Time { return epoch.Add(time.Duration(seconds) * time.Second) }

func newDesk(t *testing.T) *Desk {
	paris, err := time.LoadLocation("Europe/Paris")
	if err != nil {
		t.Fatal(err)
	}
	return &Desk{Opened: epoch.In(paris)}
}

func stored(t *testing.T, b *Booking) []byte {
	data, err := json.Marshal(*b) // by value, as a field of a larger record would be
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// outcome formats all that a caller can observe after a step, so that two steps can be compared.
func outcome(b *Booking, said []string, err error) string {
	deadline, timed := b.Deadline()
	return fmt.Sprintf("%q %v %s %v %v %v", said, err, b.State(), b.Done(), deadline, timed)
}

func TestStoringAfterEveryStepChangesNothing(t *testing.T) {
	phrases := []string{"再见", "bye", "2 nights", "9 nights", "300 nights", "0 nights", "gold", "odd", "pay", "no", "", "a view\xff", "hm ", "\x00<"}
	states, failures := map[string]bool{}, 0
	for seed := range uint64(120) {
		random := rand.New(rand.NewPCG(seed, 1))
		keptDesk, storedDesk := newDesk(t), newDesk(t)
		kept, restored := NewBooking("Ann", keptDesk), NewBooking("Ann", storedDesk)
		now, rest := epoch, ""
		for i := range 60 {
			step := (*Booking).Start
			switch {
			case i == 0:
			case random.IntN(3) == 0:
				step = (*Booking).Tick
			default:
				if rest == "" {
					rest = phrases[random.IntN(len(phrases))]
				}
				cut := min(len(rest), random.IntN(12)) // also in the middle of a character
				piece := rest[:cut]
				rest = rest[cut:]
				step = func(b *Booking, now time.Time) ([]string, error) { return b.Hear(now, piece) }
			}
			before := stored(t, restored)
			restored = NewBooking("Ann", storedDesk)
			if err := json.Unmarshal(before, restored); err != nil {
				t.Fatalf("seed %d: %s: %v", seed, before, err)
			}
			now = now.Add(time.Duration(random.Int64N(int64(3 * time.Second))))
			said, err := step(kept, now)
			want := outcome(kept, said, err)
			said, err = step(restored, now)
			if got := outcome(restored, said, err); got != want {
				t.Fatalf("seed %d, from %s:\n got %s\nwant %s", seed, before, got, want)
			}
			if after := stored(t, restored); err != nil && !slices.Equal(after, before) {
				t.Fatalf("seed %d: a failed step changed %s to %s", seed, before, after)
			}
			if states[kept.State()] = true; err != nil && !kept.Done() {
				failures++
			}
		}
		if keptDesk.tickets != storedDesk.tickets || keptDesk.charged != storedDesk.charged {
			t.Fatalf("seed %d: the Go calls differ: %v and %v", seed, keptDesk, storedDesk)
		}
	}
	if len(states) < 3 || failures == 0 {
		t.Errorf("the conversations reached only %v, with %d failed steps", states, failures)
	}
}

// The fixture is a flow stored in version 1. Every release must load it, so it must never be
// changed.
func TestVersion1Opens(t *testing.T) {
	data, err := os.ReadFile("stored_v1.json")
	if err != nil {
		t.Fatal(err)
	}
	desk := newDesk(t)
	b := NewBooking("someone else", desk)
	if err := json.Unmarshal(data, b); err != nil {
		t.Fatal(err)
	}
	if deadline, _ := b.Deadline(); !deadline.Equal(at(2)) || desk.tickets != 0 {
		t.Errorf("deadline %v, %d tickets taken", deadline, desk.tickets)
	}
	said, err := b.Hear(at(3), "再见"[4:])
	want := []string{
		"medium",
		"9007199254740997 -Inf a view\xff true true",
		"96h0m0s 2026-02-04T10:00:00.000000005+01:00 Tue, 04 Aug 2026 10:00:00 CEST Welcome, Ann #7",
		"58",
	}
	if err != nil || !slices.Equal(said, want) || !b.Done() {
		t.Errorf("said %q, %v; want %q", said, err, want)
	}
}

func TestNewVariableTakesItsInitialValue(t *testing.T) {
	b := NewBooking("Ann", newDesk(t))
	b.Start(at(0))
	older := strings.NewReplacer(`"greeting"`, `"gone"`, `"ticket":1`, `"ticket":7`).Replace(string(stored(t, b)))
	b = NewBooking("Bo", newDesk(t))
	if err := json.Unmarshal([]byte(older), b); err != nil {
		t.Fatal(err)
	}
	if now := string(stored(t, b)); !strings.Contains(now, `"greeting":"Welcome, Bo #1"`) || !strings.Contains(now, `"ticket":7`) {
		t.Errorf("stored %s", now)
	}
}

func TestErrorsSayWhere(t *testing.T) {
	b := NewBooking("Ann", newDesk(t))
	b.Start(at(0))
	if _, err := b.Hear(at(2), "300 nights"); err == nil || err.Error() != "bot.rules:29: 300 does not fit in uint8" {
		t.Errorf("got %v", err)
	}
	b.Hear(at(2), "6 nights")
	if _, err := b.Hear(at(4), "pay"); !errors.Is(err, errDeclined) {
		t.Errorf("got %v", err)
	}
	if _, err := NewBooking("Ann", nil).Start(at(0)); err == nil || err.Error() != "bot.rules:14: desk is nil" {
		t.Errorf("got %v", err)
	}
	if _, err := NewSpin().Start(at(0)); err == nil || !strings.Contains(err.Error(), "flow Spin, state main: over 10,000 gotos") {
		t.Errorf("got %v", err)
	}
}
