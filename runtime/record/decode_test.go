package record

import (
	"encoding/json"
	"math/rand/v2"
	"net/netip"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"time"
)

type (
	Base   struct{ Serial uint16 }
	sample struct {
		*Base
		Name   string `json:"name"`
		Cents  int64  `json:"cents,string"`
		Ratio  float64
		Flags  [2]bool
		Bytes  []byte
		Addr   netip.Addr
		At     time.Time
		Counts map[int]int8
		Parts  []*sample
		Extra  any
	}
)

func randomText(r *rand.Rand) string {
	pieces := []string{"a", `"`, `\`, "]", "}", ",", ":", " ", "\n", "é", "😀", "<"}
	var text strings.Builder
	for range r.IntN(5) {
		text.WriteString(pieces[r.IntN(len(pieces))])
	}
	return text.String()
}

func randomSample(r *rand.Rand, depth int) *sample {
	s := &sample{
		Base: &Base{uint16(r.Uint32())}, Name: randomText(r), Cents: int64(r.Uint64()), Ratio: r.NormFloat64(), Flags: [2]bool{r.IntN(2) == 0, true},
		Bytes: []byte(randomText(r)), Addr: netip.AddrFrom4([4]byte{10, 0, 0, byte(r.Uint32())}), At: time.Unix(r.Int64N(1<<32), 0).UTC(),
		Counts: map[int]int8{r.IntN(9) - 4: int8(r.Uint32())}, Parts: []*sample{},
		Extra: map[string]any{randomText(r): []any{nil, float64(r.IntN(1e6)) / 100, randomText(r), []any{}, map[string]any{}, false}},
	}
	for range r.IntN(depth + 1) {
		s.Parts = append(s.Parts, randomSample(r, depth-1), nil)
	}
	return s
}

func TestDecodeReadsWhatEncodingJSONWrites(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for i := range 200 {
		want := randomSample(r, 3)
		data, _ := json.Marshal(want)
		if i%2 == 0 {
			data, _ = json.MarshalIndent(want, " ", "\t")
		}
		var got *sample
		if err := Unmarshal(data, &got); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%s: got %+v, %v", data, got, err)
		}
	}
}

func TestLooseNumbersKeepTheirDigits(t *testing.T) {
	for text, want := range map[string]any{
		"19.99": 19.99, "-0.0": 0.0, "1200e-2": 12.0, "999999999999999": 999999999999999.0, "0.1000000000000000000": 0.1,
		"9007199254740993": json.Number("9007199254740993"), "1e18": json.Number("1e18"), "1e-400": json.Number("1e-400"),
		"0.10000000000000001": json.Number("0.10000000000000001"),
	} {
		var got any
		if err := Unmarshal([]byte(text), &got); err != nil || got != want {
			t.Errorf("%s: got %#v, %v", text, got, err)
		}
	}
}

// Decimal rounds what it reads, as govalues' Decimal does, and has the methods by which that type is known.
type Decimal struct{ count uint64 }

func (c Decimal) Coef() uint64 { return c.count }
func (Decimal) Scale() int     { return 2 }
func (Decimal) IsNeg() bool    { return false }

func (c *Decimal) UnmarshalJSON(data []byte) error {
	f, err := strconv.ParseFloat(strings.Trim(string(data), `"`), 64)
	c.count = uint64(f*100 + 0.5)
	return err
}

func TestNumbersAreNotRoundedAsTheyAreRead(t *testing.T) {
	for text, fits := range map[string]bool{
		`{"F": 1234567890123456800}`: true, `{"F": -1234567890123456768}`: true, `{"F": 1234567890123456789}`: false, `{"F": 1234567890123456789.0}`: true,
		`{"Narrow": 16777216}`: true, `{"Narrow": 16777217}`: false, `{"Narrow": 999999984306749400}`: true,
		`{"C": "1.500"}`: true, `{"C": 0}`: true, `{"C": 1.505}`: false, `{"C": "0.999"}`: false, `{"C": 1e-3}`: false,
	} {
		var got struct {
			F      float64
			Narrow float32
			C      Decimal
		}
		if err := Unmarshal([]byte(text), &got); (err == nil) != fits {
			t.Errorf("%s: got %v, %v", text, got, err)
		}
	}
}

func TestErrorsNameThePartAndChangeNothing(t *testing.T) {
	for text, want := range map[string]string{
		`{"Parts": [null, {"Serial": 65536}]}`: "sample.Parts[1].Serial must be a whole number from 0 to 65535, not 65536",
		`{"Serial": 1.5}`:                      "sample.Serial must be a whole number, not 1.5",
		`{"Serial": 1e-999999999}`:             "sample.Serial must be a whole number, not 1e-999999999",
		`{"Counts": {"1": null}}`:              `sample.Counts["1"] needs a value, but is null`,
		`{"Counts": {"null": 1}}`:              `a key of sample.Counts must be a whole number, not "null"`,
		`{"Counts": {"1": 1, "1.0": 2}}`:       `sample.Counts["1.0"] is given twice`,
		`{"Extra": [{"a": 1, "a": 2}]}`:        `sample.Extra[0]["a"] is given twice`,
		`{"Flags": [true]}`:                    "sample.Flags must have a length of 2, not 1",
		`{"Ratio": 1e999}`:                     "sample.Ratio must be a number closer to zero, not 1e999",
		`{"Ratio": 9007199254740993}`:          "sample.Ratio cannot hold 9007199254740993, which has too many digits for a float64",
		`{"Addr": 7}`:                          "sample.Addr must be text in double quotes, not 7",
		`{"name": "a"`:                         "unexpected end of JSON input",
	} {
		got := sample{Name: "before"}
		if err := Unmarshal([]byte(text), &got); err == nil || err.Error() != want || !reflect.DeepEqual(got, sample{Name: "before"}) {
			t.Errorf("%s: got %v, want %s; the value is %+v", text, err, want, got)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add([]byte(`{"name": "\"", "cents": " 1", "Counts": {"1": 2}, "Parts": [{}, null], "Extra": [[], {"a": 1e3}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		if err := Unmarshal(data, new(sample)); err == nil && !json.Valid(data) {
			t.Errorf("accepted %q", data)
		}
	})
}

type (
	ownOrder struct {
		ID      string  `json:"id" rulegen:"id"`
		Country string  `json:"country" rulegen:"country"`
		Grams   int     `json:"grams" rulegen:"grams"`
		Net     float64 `json:"net" rulegen:"net"`
		Member  bool    `json:"member" rulegen:"member"`
	}
	plainOrder ownOrder // without the method
)

func (o *ownOrder) UnmarshalJSON(data []byte) error { return Unmarshal(data, o) }

// BenchmarkOrder compares an own type with a plain struct, both through json.Unmarshal, and the decoder alone.
func BenchmarkOrder(b *testing.B) {
	data := []byte(`{"id": "A123456", "country": "DE", "grams": 4321, "net": 123.45, "member": false}`)
	for name, decode := range map[string]func() error{
		"plain":   func() error { return json.Unmarshal(data, new(plainOrder)) },
		"own":     func() error { return json.Unmarshal(data, new(ownOrder)) },
		"decoder": func() error { return Unmarshal(data, new(ownOrder)) },
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if err := decode(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
