package batch

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"testing"

	"github.com/rulegen/rulegen/cmd/rulegen/internal/runner/driver"
	"github.com/rulegen/rulegen/frontend/sheet"
	"github.com/rulegen/rulegen/runtime/exact"
	"github.com/rulegen/rulegen/runtime/missing"
	"github.com/rulegen/rulegen/runtime/trace"
)

// A loan has the tags of a type that rules declare.
type loan struct {
	Applicant string        `json:"applicant" rulegen:"applicant"`
	Region    string        `json:"region" rulegen:"region"`
	Months    int           `json:"months" rulegen:"months"`
	Amount    exact.Decimal `json:"amount" rulegen:"amount"`
	Secured   bool          `json:"secured" rulegen:"secured"`
}

// interest stands for an instrumented rule.
func interest(r *trace.Recorder, _ *missing.Facts, l *loan) (exact.Decimal, error) {
	trace.Fire(r, 0, 0)
	return l.Amount.Mul(exact.Ratio(int64(l.Months), 100)), nil
}

// BenchmarkRun answers b.N rows in each form of input and output. "plain" is a Go program that does the same
// with encoding/json. Use -cpu 1 to compare CPU time.
func BenchmarkRun(b *testing.B) {
	rows := func(b *testing.B, header, format string) io.Reader {
		random, text := rand.New(rand.NewPCG(1, 2)), bytes.NewBufferString(header)
		for i := range b.N {
			fmt.Fprintf(text, format, i, []string{"north", "south"}[random.IntN(2)], random.IntN(360), float64(random.IntN(1e6))/100, i%2 == 0)
		}
		b.ReportAllocs()
		b.ResetTimer()
		return text
	}
	const jsonRow = `{"applicant": "P%d", "region": %q, "months": %d, "amount": %v, "secured": %t}` + "\n"
	b.Run("plain", func(b *testing.B) {
		out := json.NewEncoder(io.Discard)
		for line, in := 1, json.NewDecoder(rows(b, "", jsonRow)); in.More(); line++ {
			var l struct {
				Applicant, Region string
				Months            int
				Amount            float64
				Secured           bool
			}
			if err := in.Decode(&l); err != nil {
				b.Fatal(err)
			}
			_ = out.Encode(struct {
				Line   int
				Result float64
				Text   string
			}{line, l.Amount * float64(l.Months) / 100, l.Region})
		}
	})
	for name, o := range map[string]Options{
		"json-to-json": {JSON: true}, "json-to-text": {},
		"csv-to-json": {JSON: true, Facts: Facts{Name: "loans.csv"}}, "csv-to-csv": {CSV: true, Facts: Facts{Name: "loans.csv"}},
	} {
		b.Run(name, func(b *testing.B) {
			if o.Facts.Name == "" {
				o.Facts.Data = rows(b, "", jsonRow)
			} else {
				o.Facts.Data = rows(b, "applicant,region,months,amount,secured\n", "P%d,%s,%d,%v,%t\n")
			}
			fromDriver, replies, err := os.Pipe()
			if err != nil {
				b.Fatal(err)
			}
			defer fromDriver.Close()
			defer replies.Close()
			session := driver.New("l")
			session.Concurrent()
			client := driver.NewClient(session.StartRule(nil, driver.Direct1(interest), replies), fromDriver, io.Discard)
			description := &Description{Params: 1, Headings: sheet.Headings{Any: true}, Rules: []Listed{{Rule: &Rule{}}}}
			printer := o.NewPrinter(io.Discard, io.Discard)
			if err := o.Print(description, client.Ask, printer, func(int) {}); err != nil || printer.Failed {
				b.Fatal("an answer failed: ", err)
			}
		})
	}
}
