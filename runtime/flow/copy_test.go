package flow

import (
	"fmt"
	"math/big"
	"net/netip"
	"testing"
	"time"
)

// ledger writes only a rounded total as text, and refers to itself.
type ledger struct {
	total   *big.Float
	entries map[string][]int
	from    netip.Addr
	opened  time.Time
	self    *ledger
	notes   any
}

func (l *ledger) MarshalText() ([]byte, error) { return fmt.Appendf(nil, "%.2f", l.total), nil }
func (l *ledger) UnmarshalText(text []byte) error {
	l.total = new(big.Float)
	return l.total.UnmarshalText(text)
}

func TestACopyKeepsWhatTheTypesTextLeavesOut(t *testing.T) {
	original := &ledger{total: big.NewFloat(1.0625), entries: map[string][]int{"a": {1}}, from: netip.MustParseAddr("::1"), opened: at(0).Local()}
	notes := []any{1, nil}
	original.self, original.notes, notes[1] = original, notes, notes
	copied := original
	Unshare(&copied)
	original.total.SetInt64(9)
	original.entries["a"][0] = 9
	notes[0] = 9
	if copied.total.String() != "1.0625" || copied.entries["a"][0] != 1 || copied.self.total.String() != "1.0625" ||
		copied.from != original.from || copied.opened.Location() != time.Local || copied.notes.([]any)[0] != 1 {
		t.Errorf("got %v, %v, %v and %v", copied.total, copied.entries, copied.from, copied.opened)
	}
}
