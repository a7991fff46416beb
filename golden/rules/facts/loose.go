package facts

import (
	"database/sql"
	"encoding/json"
	"math/rand/v2"
)

// drawLoose sets NullOpt, Addr and Loose to random values. Whether these are present, and what kind
// of value they hold, is known only when a rule runs.
func (f *Facts) drawLoose(r *rand.Rand) {
	f.NullOpt = sql.NullInt32{Int32: r.Int32N(20) - 5, Valid: r.IntN(4) > 0}
	addresses := []string{"10.1.2.3", "10.255.255.255", "11.0.0.0", "::ffff:10.0.0.1", "192.0.2.127", "192.0.2.128", "fd00::1", "fe00::", "ten"}
	f.Addr = addresses[r.IntN(len(addresses))]
	f.Loose = map[string]any{}
	for _, entry := range []struct {
		key    string
		values []any
	}{
		{"n", []any{0.1, 19.99, -2.5, 3.0, 3, uint8(0), float32(0.1), json.Number("0.10000000000000000001"), json.Number("7"), int64(1 << 60), nil, true}},
		{"s", []any{"a", "a", "ab", "12", "", 12, nil}},
		{"inner", []any{map[string]any{"b": true}, map[string]any{"b": false}, map[string]any{"b": 1}, map[string]any{}, "b", nil}},
	} {
		if r.IntN(12) > 0 {
			f.Loose[entry.key] = entry.values[r.IntN(len(entry.values))]
		}
	}
}
