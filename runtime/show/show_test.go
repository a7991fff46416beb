package show

import (
	"errors"
	"sync"
	"testing"
	"time"
)

type decision int

type node struct {
	Verdict decision
	at      time.Time
	next    *node
}

func TestFull(t *testing.T) {
	names := Names{decision(1): "Allow"}
	loop := &node{Verdict: 1, at: time.Unix(0, 0).UTC()}
	loop.next = loop
	for want, value := range map[string]any{
		`nil`:                    (*node)(nil),
		`1`:                      1,
		`[Allow, 2]`:             []decision{1, 2},
		`"账单\n"`:                 "账单\n",
		`0.1`:                    float32(0.1),
		`1000000000000000000000`: 1e21,
		`1m30s`:                  90 * time.Second,
		`down`:                   errors.New("down"),
		`{"a": [], "b": [true]}`: map[string]any{"b": []bool{true}, "a": []int(nil)},
		`{Verdict: Allow, at: 1970-01-01T00:00:00Z, next: …}`: loop,
	} {
		if got := names.Full(value); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestBriefCutsLongLists(t *testing.T) {
	if got, want := Names(nil).Brief(make([]int, 25)), "[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, … 15 more]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

type cache struct {
	Guard struct{ sync.RWMutex }
	Seen  map[int]bool
}

type client struct{ key string }

func (*client) Call() {}

type user struct {
	Age  int
	Hash string `json:"-"`
}

func TestBriefDoesNotShowServicesOrHiddenFields(t *testing.T) {
	epoch := time.Unix(0, 0).UTC()
	for want, value := range map[string]any{
		`[{Age: 3, Hash: …}]`:  []user{{3, "secret"}},
		`cache{…}`:             &cache{Seen: map[int]bool{1: true}},
		`[cache{…}]`:           make([]cache, 1),
		`[client{…}, nil]`:     []*client{{key: "secret"}, nil},
		`down`:                 errors.New("down"),
		`1970-01-01T00:00:00Z`: &epoch,
		`{total: 1}`:           &struct{ total int }{1},
	} {
		if got := Names(nil).Brief(value); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
