package large

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
)

type rule struct {
	Shops                []string
	Prefix, Word         string
	Above, Below, Region int
}

func holding(rules []rule, e *Event, firstNumber int) (numbers []int) {
	for i, r := range rules {
		if (r.Shops == nil || slices.Contains(r.Shops, e.Shop)) && (r.Region == 0 || e.Region == r.Region) &&
			(r.Above == 0 || e.Amount > r.Above) && (r.Below == 0 || e.Amount < r.Below) &&
			strings.HasPrefix(e.Path, r.Prefix) && strings.Contains(e.Text, r.Word) {
			numbers = append(numbers, firstNumber+i)
		}
	}
	return numbers
}

func TestAgainstAPlainLoop(t *testing.T) {
	data, err := os.ReadFile("rules.json")
	if err != nil {
		t.Fatal(err)
	}
	var sets map[string][]rule
	if err := json.Unmarshal(data, &sets); err != nil {
		t.Fatal(err)
	}
	r := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		e := Event{
			Shop:   fmt.Sprint("shop", r.IntN(2100)),
			Path:   fmt.Sprint([]string{"/", "/catalog/item/", "/catalog", ""}[r.IntN(4)], r.IntN(4000)),
			Text:   fmt.Sprint("w", r.IntN(2100), " and w", r.IntN(2100)),
			Amount: r.IntN(2010>>r.IntN(8))*100 + r.IntN(3) - 1,
			Region: r.IntN(42 >> r.IntN(5)),
		}
		for name, first := range map[string]func(*Event) (int, error){"Ladder": Ladder, "First": First} {
			want := append(holding(sets[name], &e, 0), -1)[0]
			if got, err := first(&e); got != want || err != nil {
				t.Fatalf("%s(%+v) = %d, %v; want %d", name, e, got, err, want)
			}
		}
		if got, err := All(&e); !slices.Equal(got, holding(sets["All"], &e, 0)) || err != nil {
			t.Fatalf("All(%+v) = %v, %v; want %v", e, got, err, holding(sets["All"], &e, 0))
		}

		before, moved, want := e, e, 0
		moved.Move()
		for _, number := range append(holding(sets["Sum"][:1000], &e, 0), holding(sets["Sum"][1000:], &moved, 1000)...) {
			want += number
		}
		if got, err := Sum(&e); got != want || err != nil {
			t.Fatalf("Sum(%+v) = %d, %v; want %d", before, got, err, want)
		}
	}
}

func TestNoAllocation(t *testing.T) {
	allocations := testing.AllocsPerRun(10, func() {
		e := Event{Shop: "shop7", Path: "/12", Text: "w3 w4", Amount: 5000, Region: 1}
		First(&e)
		Sum(&e)
	})
	if allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}
