package flow

import (
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	"github.com/rulegen/rulegen/runtime/exact"
)

const storedDesk = `{"version":1,"flow":"Desk","status":"waiting","state":"main","variables":{"tries":1,"last":"none"},` +
	`"heard":{"base64":"5YY="},"clock":{"entered":{"time":"2023-11-14T22:13:30Z"},"after":{"duration":"2s"},"within":{"duration":"10s"},"untested":true}}`

func restoredDesk(t *testing.T, edits ...string) *Machine[desk] {
	t.Helper()
	m := newDesk()
	if err := m.Unmarshal([]byte(strings.NewReplacer(edits...).Replace(storedDesk))); err != nil {
		t.Fatal(err)
	}
	return m
}

func TestStoredHalfCharacterGoesOn(t *testing.T) {
	m := startedDesk(t)
	says(m.Tick(at(10)))(t, "hello")
	says(m.Hear(at(11), "再见"[:2]))(t)
	if got := stored(t, m); got != storedDesk {
		t.Fatalf("stored %s\nwant   %s", got, storedDesk)
	}
	m = restoredDesk(t)
	wantDeadline(t, m, 12)
	says(m.Hear(at(13), "再见"[2:]))(t, "bye")
	if *m.script.calls != 0 {
		t.Error("restoring computed an initial value again")
	}
}

func TestNewAndEndedFlowsAreStored(t *testing.T) {
	m := startedDesk(t)
	if err := m.Unmarshal([]byte(stored(t, newDesk()))); err != nil {
		t.Fatal(err)
	}
	says(m.Start(at(0)))(t, "hello")
	says(m.Hear(at(2), "再见"))(t, "bye")
	again := newDesk()
	if err := again.Unmarshal([]byte(stored(t, m))); err != nil || !again.Done() || again.State() != "bye" {
		t.Fatalf("error %v, done %v, state %s", err, again.Done(), again.State())
	}
}

func TestStoredFlowOpensAfterEdits(t *testing.T) {
	m := restoredDesk(t, `"last":"none"`, `"removed":true`)
	if m.script.vars.Last != "none" || m.script.vars.Tries != 1 {
		t.Errorf("a new variable: last = %q, tries = %d", m.script.vars.Last, m.script.vars.Tries)
	}
	wantDeadline(t, restoredDesk(t, `"10s"`, `"7s"`, "true", "false"), 17)

	m = restoredDesk(t, `"main"`, `"menu"`) // the listen lost its time limit
	if _, ok := m.Deadline(); ok {
		t.Error("an untimed listen has a deadline")
	}
	untimed := strings.Replace(stored(t, m), `"menu"`, `"main"`, 1) // and gained one
	if err := m.Unmarshal([]byte(untimed)); err != nil {
		t.Fatal(err)
	}
	wantDeadline(t, m, 12) // when the text that it has kept is tested
}

func TestWholeNumbersMayHaveADotOrAnExponent(t *testing.T) {
	zoned := func(offset string) string { return `30Z","offset":` + offset + `,"zone":"CET"` }
	want := stored(t, restoredDesk(t, `30Z"`, zoned("3600")))
	for _, one := range []string{"1.0", "1e0", "0.1E+1"} {
		m := restoredDesk(t, `"version":1`, `"version":`+one, `"tries":1`, `"tries":`+one, `30Z"`, zoned("3.6e3"))
		if got := stored(t, m); got != want {
			t.Errorf("with %s, got %s\nwant %s", one, got, want)
		}
	}
}

func TestDamagedStoredFlowChangesNothing(t *testing.T) {
	for _, test := range []struct{ old, new, want string }{
		{storedDesk, ``, "not a JSON object"},
		{storedDesk, `null`, "not a JSON object"},
		{`true}}`, `tr`, "not a JSON object"},
		{`none`, "\xff", "not UTF-8"},
		{`"version":1,`, ``, "version is missing"},
		{`1,"flow":"Desk"`, `4,"flow":{}`, "unknown version 4"},
		{`1,"flow"`, `1.5,"flow"`, "unknown version 1.5"},
		{`"Desk"`, `"Other"`, `the stored flow is "Other"`},
		{`"waiting"`, `"asleep"`, `unknown status "asleep"`},
		{`"main"`, `"gone"`, `state "gone" no longer exists`},
		{`"main"`, `"bye"`, `state "bye" no longer waits`},
		{`"variables"`, `"x"`, "variables are missing"},
		{`"tries":1`, `"tries":"1"`, `variable tries holds "1", which is not an integer`},
		{`"tries":1`, `"tries":1.5`, `variable tries holds 1.5`},
		{`"tries":1`, `"tries":{"duration":"1ns"}`, `variable tries holds`},
		{`"tries":1`, `"tries":null`, `variable tries is missing`},
		{`"none"`, `7`, `variable last holds 7, which is not text`},
		{`"heard"`, `"x"`, "heard is missing"},
		{`5YY=`, `!`, "heard holds"},
		{`{"base64":"5YY="}`, `"` + strings.Repeat("x", MaxHeard+1) + `"`, "over 1 MiB"},
		{`"clock"`, `"x"`, "clock is missing"},
		{`2023-11`, `2023-13`, "clock.entered holds"},
		{`"within"`, `"x"`, "clock.within is missing"},
		{`"untested"`, `"x"`, "clock.untested is missing"},
		{`"2s"`, `"20s"`, "no listen waits within 10s after 20s"},
	} {
		m := startedDesk(t)
		before := stored(t, m)
		err := m.Unmarshal([]byte(strings.Replace(storedDesk, test.old, test.new, 1)))
		if err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("got %v, want %q", err, test.want)
		}
		if after := stored(t, m); after != before {
			t.Errorf("%s: the flow became %s", test.want, after)
		}
	}
}

// roundTrip also passes each value through a reader that holds numbers as
// floats, as many document stores do.
func roundTrip[T any](t *testing.T, show func(T) string, values ...T) {
	t.Helper()
	for _, want := range values {
		var loose any
		data, err := encode(nil, reflect.ValueOf(&want).Elem())
		if err == nil {
			err = json.Unmarshal(data, &loose)
		}
		if err != nil {
			t.Fatal(err)
		}
		data, _ = json.MarshalIndent(loose, "", " ")
		var got T
		if decodeField("it", jsonValue(data), &got) != nil || show(got) != show(want) {
			t.Errorf("%s came back from %s as %s", show(want), data, show(got))
		}
	}
}

type onlyJSON struct{ n int64 }

func (o onlyJSON) MarshalJSON() ([]byte, error)     { return json.Marshal(o.n) }
func (o *onlyJSON) UnmarshalJSON(data []byte) error { return json.Unmarshal(data, &o.n) }

// stampedJSON and stampedText each write their note in one format, and get the other from time.Time.
type (
	stampedJSON struct {
		time.Time
		note string
	}
	stampedText stampedJSON
)

func (s stampedJSON) MarshalJSON() ([]byte, error) { return json.Marshal([]any{s.Time, s.note}) }
func (s *stampedJSON) UnmarshalJSON(data []byte) error {
	return json.Unmarshal(data, &[]any{&s.Time, &s.note})
}
func (s stampedText) MarshalText() ([]byte, error)     { return stampedJSON(s).MarshalJSON() }
func (s *stampedText) UnmarshalText(text []byte) error { return (*stampedJSON)(s).UnmarshalJSON(text) }

type picky string

func (*picky) UnmarshalText([]byte) error { return strconv.ErrSyntax }

func goSyntax[T any](v T) string { return fmt.Sprintf("%#v", v) }

func TestValuesRoundTripExactly(t *testing.T) {
	roundTrip[bool](t, goSyntax, true, false)
	roundTrip[int8](t, goSyntax, -128, 0, 127)
	roundTrip[int64](t, goSyntax, math.MinInt64, -1<<53-1, 1<<53-1, 1<<53+1, math.MaxInt64)
	roundTrip[uint64](t, goSyntax, 0, math.MaxUint64)
	roundTrip[float64](t, goSyntax, 0, 0.1, 1e300, 5e-324, math.MaxFloat64, math.Copysign(0, -1), math.NaN(), math.Inf(1), math.Inf(-1))
	roundTrip[float32](t, goSyntax, 0.1, math.MaxFloat32, math.SmallestNonzeroFloat32, float32(math.Inf(1)))
	roundTrip[string](t, goSyntax, "", "null", "<账单>\x00\u2028\ufffd", `"\}`, "\xff", "\xed\xa0\x80")
	roundTrip[time.Duration](t, goSyntax, 0, 1, 1500, math.MinInt64, math.MaxInt64, 1<<53+1)
	roundTrip(t, exact.Decimal.RatString, exact.Int(0), exact.Ratio(-2, 6), exact.Constant("1e40").Div(exact.Int(7)))
	roundTrip(t, goSyntax, nil, [][2]int64{}, [][2]int64{{1, math.MaxInt64}, {}})
	roundTrip(t, goSyntax, struct{ A, B []string }{B: []string{"]", "\xff"}})
	roundTrip(t, func(n *big.Int) string { return n.String() }, nil, new(big.Int).Lsh(big.NewInt(3), 99))
	third := new(big.Float).SetPrec(200).SetMode(big.ToZero).SetRat(big.NewRat(1, 3))
	roundTrip(t, func(f *big.Float) string { return fmt.Sprint(f.Text('p', 0), f.Prec(), f.Mode()) },
		new(big.Float), third, big.NewFloat(math.Inf(-1)), big.NewFloat(-0.1), new(big.Float).SetMantExp(third, 1e9))
	roundTrip(t, goSyntax, onlyJSON{1<<53 + 1})
	roundTrip(t, func(s stampedJSON) string { return fmt.Sprint(s.Unix(), s.note) }, stampedJSON{at(0), "kept"})
	roundTrip(t, func(s stampedText) string { return fmt.Sprint(s.Unix(), s.note) }, stampedText{at(0), "kept"})
	roundTrip(t, goSyntax, struct {
		A int `json:"B"`
		B int
	}{1, 2})
	roundTrip[picky](t, goSyntax, "", "any")

	paris, err := time.LoadLocation("Europe/Paris")
	if err != nil {
		t.Fatal(err)
	}
	showTime := func(t time.Time) string {
		return fmt.Sprint(t.Unix(), t, t.Location(), t.AddDate(0, 6, 0), t.IsZero())
	}
	roundTrip(t, showTime, time.Time{}, at(0).Add(1), at(0).Local(), at(0).In(paris),
		time.Date(1800, 1, 1, 0, 0, 0, 0, paris), at(0).In(time.FixedZone("CET", 3600)), at(0).In(time.FixedZone("", -30*3600-1)),
		time.Date(-5, 1, 1, 0, 0, 0, 7, time.UTC), time.Date(123456, 1, 1, 0, 0, 0, 999999999, time.UTC))
}

func TestUnknownLocationKeepsTheLocalTime(t *testing.T) {
	var got time.Time
	err := decodeField("it", jsonValue(`{"time":"2026-01-01T00:00:00Z","offset":7200,"zone":"XT","location":"No/Where"}`), &got)
	if want := "2026-01-01 02:00:00 +0200 XT"; err != nil || got.String() != want {
		t.Errorf("got %v, want %s", got, want)
	}
}

func TestNumbersThatDoNotFitAreRefused(t *testing.T) {
	for data, into := range map[string]reflect.Value{
		"128":                               reflect.ValueOf(new(int8)),
		"-129":                              reflect.ValueOf(new(int8)),
		"-1":                                reflect.ValueOf(new(uint64)),
		`{"integer":"9223372036854775808"}`: reflect.ValueOf(new(int64)),
		`{"float":"NaN"}`:                   reflect.ValueOf(new(int64)),
		"1e999999":                          reflect.ValueOf(new(exact.Decimal)),
		`{"fraction":"1e999999"}`:           reflect.ValueOf(new(exact.Decimal)),
		`{"fraction":"0x10"}`:               reflect.ValueOf(new(exact.Decimal)),
		`{"integer":"9007199254740993"}`:    reflect.ValueOf(new(float64)),
		`{"integer":"1152921504606847000"}`: reflect.ValueOf(new(float64)),
		"9007199254740993":                  reflect.ValueOf(new(float64)),
		`{"fraction":"1/3"}`:                reflect.ValueOf(new(float64)),
		"16777217":                          reflect.ValueOf(new(float32)),
		"0.123456789012":                    reflect.ValueOf(new(float32)),
		"1e-60":                             reflect.ValueOf(new(float32)),
		"1.152921504606847e+18":             reflect.ValueOf(new(int64)),
		`{"text":"1/3"}`:                    reflect.ValueOf(new(big.Float)),
		"1e39":                              reflect.ValueOf(new(float32)),
		"1":                                 reflect.ValueOf(new(bool)),
		"2":                                 reflect.ValueOf(new(time.Duration)),
	} {
		if decode(jsonValue(data), into.Elem()) == nil {
			t.Errorf("%s was read as %s", data, into.Type())
		}
	}
}

func TestNumbersThatFitMayChangeTheirType(t *testing.T) {
	for _, c := range []struct {
		data jsonValue
		into any
		want string
	}{
		{`{"fraction":"23/20"}`, new(float64), "1.15"},
		{`{"integer":"9007199254740994"}`, new(float64), "9.007199254740994e+15"},
		{"0.10000000000000001", new(float32), "0.1"},
		{"1" + jsonValue(strings.Repeat("0", 300)), new(float64), "1e+300"},
		{"1e18", new(int64), "1000000000000000000"},
		{`{"text":"0.1"}`, new(*big.Float), "0.1"}, // as version 2 stored it
		{`{"text":"18446744073709551617"}`, new(*big.Float), "1.8446744073709551617e+19"},
	} {
		into := reflect.ValueOf(c.into).Elem()
		if err := decode(c.data, into); err != nil || fmt.Sprint(into) != c.want {
			t.Errorf("%s was read as %v, %v; want %s", c.data, into, err, c.want)
		}
	}
}

func TestHeardTextOutlastsTheClockOfItsListen(t *testing.T) {
	m := restoredDesk(t, `"main"`, `"menu"`)
	if err := m.Unmarshal([]byte(stored(t, m))); err != nil {
		t.Fatal(err)
	}
	says(m.Hear(at(13), "再见"[2:]))(t, "bye")
}

func FuzzUnmarshal(f *testing.F) {
	f.Add([]byte(storedDesk))
	f.Fuzz(func(t *testing.T, data []byte) {
		m, again := newDesk(), newDesk()
		if m.Unmarshal(data) != nil {
			return
		}
		if err := again.Unmarshal([]byte(stored(t, m))); err != nil {
			t.Fatalf("%s opened, but not once stored again: %v", data, err)
		}
	})
}

func TestANumberMayBecomeABigNumber(t *testing.T) {
	for _, c := range []struct {
		stored jsonValue
		target fmt.Stringer
		want   string // "" if the number is refused
	}{
		{`12`, new(big.Int), "12"},
		{`{"integer":"-9007199254740993"}`, new(big.Int), "-9007199254740993"},
		{`1.5`, new(big.Int), ""},
		{`"12"`, new(big.Int), ""},
		{`{"fraction":"1/3"}`, new(big.Rat), "1/3"},
		{`1.5`, new(big.Float), "1.5"},
		{`{"fraction":"1/3"}`, new(big.Float), ""},
	} {
		err := decode(c.stored, reflect.ValueOf(c.target).Elem())
		if (err != nil) != (c.want == "") || err == nil && c.target.String() != c.want {
			t.Errorf("%s as %T is %v, with error %v", c.stored, c.target, c.target, err)
		}
	}
}

func TestABigFloatOfVersion2KeepsItsDigits(t *testing.T) {
	for _, precision := range []uint{64, 65, 100, 200} {
		third := new(big.Float).SetPrec(precision).Quo(big.NewFloat(1), big.NewFloat(3))
		text, restored := third.Text('g', -1), new(big.Float)
		if err := decode(jsonValue(appendTagged(nil, "text", text)), reflect.ValueOf(restored).Elem()); err != nil || restored.Text('g', -1) != text {
			t.Errorf("%s became %v, with error %v", text, restored, err)
		}
	}
}
