package loose

import (
	"math"
	"testing"
)

func TestMinAndMaxOfLongFloats(t *testing.T) {
	for _, test := range []struct {
		values          []any
		least, greatest any
	}{
		{[]any{0.30000000000000004, 2.0 / 3, 0.1}, 0.1, 2.0 / 3},
		{[]any{1.0 / 3, 5, -5}, -5, 5},
		{[]any{7, math.Inf(1), math.Inf(-1)}, math.Inf(-1), math.Inf(1)},
	} {
		if least, err := Min(test.values, "xs"); err != nil || least != test.least {
			t.Errorf("Min(%v) = %v, %v, want %v", test.values, least, err, test.least)
		}
		if greatest, err := Max(test.values, "xs"); err != nil || greatest != test.greatest {
			t.Errorf("Max(%v) = %v, %v, want %v", test.values, greatest, err, test.greatest)
		}
	}
}
