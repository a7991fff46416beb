package driver

import (
	"bytes"
	"io"
	"math/big"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rulegen/rulegen/runtime/cell"
	"github.com/rulegen/rulegen/runtime/missing"
	"github.com/rulegen/rulegen/runtime/trace"
)

// runTable runs function, whose parameters are named params, on a table, and returns the printed
// answers. Each line of text is a row, with "|" between its cells.
func runTable(function any, text string, params ...string) string {
	var in, out bytes.Buffer
	for i, line := range strings.Split(text, "\n") {
		row := Row{Line: i + 1}
		for text := range strings.SplitSeq(line, "|") {
			row.Cells = append(row.Cells, cell.Cell{Text: text})
		}
		in.Write(AppendRow(nil, row))
	}
	answerAll(New(params...), function, Request{Table: true}, &in, &out)
	return strings.TrimSpace(out.String())
}

func TestTable(t *testing.T) {
	type host struct {
		Addr netip.Addr
		Load *big.Int
		Up   bool
		Tags []string
	}
	type nested struct {
		Host  *struct{ Up bool }
		Ports []int
		Wait  time.Duration
	}
	add := func(a, b int) (int, error) { return a + b, nil }
	for _, test := range [][2]string{
		{runTable(echo[host], "addr|h.load|UP|tags\n10.100.100.100|1 000|Yes|a, b", "h"),
			`{Addr: 10.100.100.100, Load: 1000, Up: true, Tags: ["a", "b"]}`},
		{runTable(echo[nested], "host.up|ports[0]|ports[1]|wait\n|1||1h\nno|||2m\n|||5", "n"),
			"{Host: nil, Ports: [1], Wait: 1h0m0s}\n{Host: {Up: false}, Ports: [], Wait: 2m0s}\n" + `line 4: n.Wait must be a duration such as "1h30m", not "5"`},
		{runTable(echo[map[string]any], "zip|m.n|a.ip|a.ok\n01234|2|10.100.100.100|true", "m"),
			`{"a": {"ip": "10.100.100.100", "ok": true}, "n": 2, "zip": "01234"}`},
		{runTable(echo[map[string]any], "items[0].n|items[1].n|sales[2026]|code.0\n1||2|3", "m"),
			`{"code": {"0": 3}, "items": [{"n": 1}], "sales": {"2026": 2}}`},
		{runTable(echo[map[string]any], `a["b.c"]|a['d']|a[1.5].e|a["0"]|a["f[]"]`+"\n1|2|3|4|5", "m"),
			`{"a": {"0": 4, "1.5": {"e": 3}, "b.c": 1, "d": 2, "f[]": 5}}`},
		{runTable(echo[map[string]struct{ Rate int }], "summer.rate|winter.rate\n5|", "m"), `{"summer": {Rate: 5}}`},
		{runTable(echo[[]*struct{ Tags []string }], "l[0].tags|l[1].tags\n[]|", "l"), `[{Tags: []}]`},
		{runTable(add, "Up to|base_fee\n1|2", "upTo", "baseFee"), "3"},
		{runTable(echo[int], "n\n4\n4|90", "n"), "4\n" + `line 3: "90" is in a column that has no header`},
		{runTable(echo[int], "n\n007\n1.000", "n"), "7\nline 3: n: 1.000 could mean 1000 or 1; write the one that is meant"},
		{runTable(echo[int], "n\n100%", "n"), "line 2: n: " + cell.ErrPercentage.Error()},
		{runTable(echo[time.Time], "t\n2026/1/31 9:30Z", "t"), "2026-01-31T09:30:00Z"},
		{runTable(add, "B|a\n1|2", "a", "b"), "3"},
		{runTable(add, "a|c", "a", "b"), `line 1: unknown column "c": the facts are a, b`},
		{runTable(add, "a|A", "a", "b"), `line 1: the column "A" gives what another has given`},
		{runTable(echo[nested], "host|host.up", "n"), `line 1: the column "host.up" gives what another has given`},
	} {
		if test[0] != test[1] {
			t.Errorf("got  %s\nwant %s", test[0], test[1])
		}
	}
}

// cellsOf has a rule that returns its parameter answer one row of a sheet. It returns the cells that repeat the row, and those of the result.
func cellsOf[T any](t *testing.T, request Request, headings string, cells ...cell.Cell) (input, result []string) {
	header := Row{Line: 1}
	for text := range strings.SplitSeq(headings, "|") {
		header.Cells = append(header.Cells, cell.Cell{Text: text})
	}
	rule := func(_ *trace.Recorder, _ *missing.Facts, value *T) (T, error) { return *value, nil }
	fromDriver, replies := io.Pipe()
	client := NewClient(New("x").StartRule(nil, rule, replies), fromDriver, io.Discard)
	request.Table, request.Echo, request.Cells = true, true, true
	for reply, err := range client.Ask(request, func(w io.Writer) error {
		_, err := w.Write(AppendRow(AppendRow(nil, header), Row{Line: 2, Cells: cells}))
		return err
	}) {
		if err != nil || reply.Error != "" {
			t.Fatal(err, reply)
		}
		if reply.Columns != nil {
			continue
		}
		for _, text := range reply.Input {
			input = append(input, strings.Clone(text))
		}
		for _, part := range reply.Cells {
			result = append(result, strings.Clone(part.Text))
		}
	}
	return input, result
}

func TestAnEchoedCellIsWhatTheRuleGot(t *testing.T) {
	type item struct {
		Code  string
		Tags  []string
		Price float64
	}
	number := cell.Cell{Kind: cell.Number, Text: "1.1", Shown: "1.10"}
	input, result := cellsOf[item](t, Request{}, "code|tags|price", number, number, number)
	if !slices.Equal(input, []string{"1.10", "1.10", "1.1"}) || !slices.Equal(result, []string{"1.10", `["1.10"]`, "1.1"}) {
		t.Errorf("got the input %q and the result %q", input, result)
	}
}

func TestCellsHideFieldsExceptForAComparison(t *testing.T) {
	type login struct {
		PIN int `json:"-"`
	}
	type account struct {
		Main   login
		Others []login
		Cost   struct{ Cents int } `json:"-"`
	}
	for comparing, want := range map[bool][]string{false: {"…", "[{PIN: …}]", "…"}, true: {"7", "[{PIN: …}]", "7"}} {
		seven := cell.Cell{Text: "7"}
		_, got := cellsOf[account](t, Request{Comparing: comparing}, "main.pin|others[0].pin|cost.cents", seven, seven, seven)
		if !slices.Equal(got, want) {
			t.Errorf("comparing %t: got %q, want %q", comparing, got, want)
		}
	}
}
