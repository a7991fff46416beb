//go:build lookups

package lookups

import (
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"testing"
)

// measure times in on 65,536 values in a random order. Half are drawn from the sheet, and half have another last digit.
func measure[T any](b *testing.B, sheet string, parse func(string) T, in func(T) (bool, error)) {
	content, err := os.ReadFile(sheet)
	if err != nil {
		b.Fatal(err)
	}
	listed, isListed := strings.Fields(string(content))[1:], map[string]bool{}
	for _, text := range listed {
		isListed[text] = true
	}
	r := rand.New(rand.NewPCG(7, 8))
	var values [65536]T
	for i := range values {
		text := []byte(listed[r.IntN(len(listed))])
		text[len(text)-1] ^= byte(r.IntN(2))
		values[i] = parse(string(text))
		if found, _ := in(values[i]); found != isListed[string(text)] {
			b.Fatalf("%s in %s gave %v", text, sheet, found)
		}
	}
	b.Run(strings.TrimSuffix(sheet, ".csv"), func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			_, _ = in(values[i%len(values)])
		}
	})
}

func BenchmarkIn(b *testing.B) {
	number := func(text string) int {
		n, _ := strconv.Atoi(text)
		return n
	}
	measure(b, "codes100.csv", strings.Clone, InFewCodes)
	measure(b, "codes100000.csv", strings.Clone, InManyCodes)
	measure(b, "numbers100.csv", number, InFewNumbers)
	measure(b, "numbers100000.csv", number, InManyNumbers)
}
