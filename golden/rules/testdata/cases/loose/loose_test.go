package loose

import (
	"encoding/json"
	"math"
	"net/netip"
	"slices"
	"strings"
	"testing"
)

func TestNumbersOfEveryType(t *testing.T) {
	for x, want := range map[any]bool{
		0.1: false, float32(0.1): false, json.Number("0.1"): false, math.NaN(): false, int8(0): false, json.Number("-1e400"): false,
		json.Number("0.10000000000000000000001"): true, uint64(math.MaxUint64): true, json.Number("1e400"): true,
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
	_, err := Total(map[string]any{"items": []map[string]string{{"price": "1"}}})
	if err == nil || !strings.HasSuffix(err.Error(), "i.price must be a number, but is text") {
		t.Error(err)
	}
	_, err = Over(json.Number("1e999999999"))
	if err == nil {
		t.Error("a huge exponent was read")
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
