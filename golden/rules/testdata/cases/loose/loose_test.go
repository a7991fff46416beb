package loose

import (
	"database/sql"
	"encoding/json"
	"math"
	"math/big"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/scratch/internal/rulegen/exact"
)

func TestNumbersOfEveryType(t *testing.T) {
	for x, want := range map[any]bool{
		0.1: false, float32(0.1): false, json.Number("0.1"): false, math.NaN(): false, int8(0): false, json.Number("-1e400"): false,
		json.Number("0.10000000000000000000001"): true, uint64(math.MaxUint64): true, json.Number("1e400"): true,
		big.NewRat(1, 10): false, big.NewRat(1, 9): true, big.NewInt(1): true, new(int): false, sql.NullFloat64{Float64: 0.2, Valid: true}: true,
	} {
		if got, err := Over(x); got != want || err != nil {
			t.Errorf("%T %[1]v > 0.1: got %v, %v", x, got, err)
		}
	}
	for x, want := range map[any]bool{int64(1<<53 + 1): true, int64(1 << 53): false, json.Number("9007199254740993"): true} {
		if got, err := Long(x); got != want || err != nil {
			t.Errorf("%v: got %v, %v", x, got, err)
		}
	}
}

func TestErrorsNameThePath(t *testing.T) {
	failure := func(_ any, err error) error { return err }
	line := func(n any) any { return map[string]any{"n": n} }
	for want, err := range map[string]error{
		"i.price must be a number, but is text, at e.items[0]": failure(Total(map[string]any{"items": []map[string]string{{"price": "1"}}})),
		"x.n is nil, at o.lines[1], at e.orders[0]":            failure(Nested(map[string]any{"orders": []any{map[string]any{"lines": []any{line(1), line(nil)}}}})),
		"e.a must be a date, but is a time":                    failure(Span(map[string]any{"a": time.Time{}})),
		`e.b: "May" is not a date such as 2026-01-31`:          failure(Span(map[string]any{"a": "2026-01-01", "b": "May"})),
		`a[0]["n"] must be a number, but is text`:              failure(Same([]any{line("1")}, []any{line(1)})),
		": not positive": failure(Refusing([]any{1, 0})),
		": x is nil":     failure(Over(sql.NullInt64{})),
	} {
		if err == nil || !strings.HasSuffix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	_, err := Over(json.Number("1e999999999"))
	if err == nil {
		t.Error("a huge exponent was read")
	}
}

func TestDecimalsInAnAnyKeepTheirDigits(t *testing.T) {
	var item Item
	err := json.Unmarshal([]byte(`{"sku": "", "price": 12345678901234567.89}`), &item)
	if err != nil {
		t.Fatal(err)
	}
	boxed, _ := Boxed(item.Price, 1)
	got, _ := json.Marshal(boxed)
	const want = `{"all":[12345678901234567.89,1],"each":[12345678901234567.89],"half":0.5,"twice":24691357802469135.78,"x":12345678901234567.89}`
	if string(got) != want || boxed["half"] != 0.5 {
		t.Errorf("got %s, with a %T", got, boxed["half"])
	}
}

func TestEdgesOfNetworks(t *testing.T) {
	var networks []netip.Prefix
	for _, text := range []string{"10.0.0.0/8", "192.0.2.1/32", "fd00::/8", "172.16.0.0/12"} {
		networks = append(networks, netip.MustParsePrefix(text))
	}
	for _, text := range strings.Fields("0.0.0.1 10.0.0.0 10.1.255.255 10.255.255.255 192.0.2.1 172.16.0.0 172.31.255.255 fd00:: fdff:ffff:ffff:ffff:ffff:ffff:ffff:ffff a00::") {
		edge := netip.MustParseAddr(text)
		for _, addr := range []netip.Addr{edge.Prev(), edge, edge.Next()} {
			want := slices.ContainsFunc(networks, func(network netip.Prefix) bool { return network.Contains(addr) })
			if got, err := Private(addr); got != want || err != nil {
				t.Errorf("%v: got %v, %v", addr, got, err)
			}
		}
	}
}

func TestRoundedFloatsAreNoIntegers(t *testing.T) {
	const id = 9007199254740993
	failure := func(_ any, err error) error { return err }
	rounded := float64(id)
	for name, err := range map[string]error{
		"constant":     failure(Long(rounded)),
		"typed list":   failure(Known(rounded, []int64{id})),
		"loose":        failure(Same(rounded, int64(id))),
		"two floats":   failure(Same(rounded, rounded)),
		"inside":       failure(Same([]any{rounded}, []int64{id})),
		"integer":      failure(Whole(1e18)),
		"conversion":   failure(IDs([]any{rounded})),
		"in a string":  failure(Label(rounded)),
		"product":      failure(Nanoseconds(rounded)),
		"negation":     failure(Negated(rounded, -id)),
		"round":        failure(Nearest(rounded)),
		"plus one":     failure(Follows(rounded, int64(id+1))),
		"beside a sum": failure(Follows(int64(id-1), rounded)),
		"difference":   failure(Adjacent(1e18, 1e18)),
		"loose sum":    failure(Sum(map[string]any{"a": rounded, "b": 1})),
		"sum":          failure(AddsUpTo([]any{rounded}, id)),
		"max":          failure(Highest(rounded, 1, id)),
		"decimal":      failure(IsAmount(rounded, exact.Int(id))),
		"range":        failure(Between(id, 0, rounded)),
	} {
		if err == nil || !strings.Contains(err.Error(), "float") {
			t.Errorf("%s: got %v, want an error about the float", name, err)
		}
	}
	// Where the lost digits cannot matter, there is an answer.
	if over, err := Over(rounded); !over || err != nil {
		t.Error(over, err)
	}
	if heavy, err := Heavy(rounded); !heavy || err != nil {
		t.Error(heavy, err)
	}
	if follows, err := Follows(int64(id), json.Number("9007199254740994")); !follows || err != nil {
		t.Error(follows, err)
	}
	if got, err := Nanoseconds(1767225600000001.0); got != "1767225600000001001" || err != nil {
		t.Error(got, err)
	}
	if less, err := Less(1, rounded); !less || err != nil {
		t.Error(less, err)
	}
	if label, err := Label(1e22); label != "#10000000000000000000000" || err != nil {
		t.Error(label, err)
	}
}

func TestMapsFromYAML(t *testing.T) {
	item := map[any]any{"sku": "b", "price": 2}
	if got, err := Second(map[any]any{"items": []any{nil, item}}); got.Sku != "b" || err != nil {
		t.Error(got, err)
	}
	if same, err := Same(item, map[string]any{"sku": "b", "price": 2.0}); !same || err != nil {
		t.Error(same, err)
	}
	if _, err := Tags(map[any]any{1: "x"}); err == nil || !strings.Contains(err.Error(), "keys are not all text") {
		t.Error(err)
	}
}

func TestAValueThatHoldsItselfIsAnError(t *testing.T) {
	cycle := map[string]any{}
	cycle["a"], cycle["b"] = cycle, cycle
	if _, err := Same(cycle, cycle); err == nil {
		t.Error("Same gave no error")
	}
	if _, err := Counts(cycle); err == nil {
		t.Error("Counts gave no error")
	}
}
