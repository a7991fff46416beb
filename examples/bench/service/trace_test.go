package main

import (
	"encoding/json"
	"testing"

	"github.com/rulegen/rulegen/examples/loan"
)

// BenchmarkTrace compares the loan example's plain function with its Trace function.
func BenchmarkTrace(b *testing.B) {
	var a loan.Application
	if err := json.Unmarshal([]byte(application), &a); err != nil {
		b.Fatal(err)
	}
	for _, c := range []struct {
		name     string
		evaluate func() error
	}{
		{"plain", func() error { _, err := loan.QuoteFor(a); return err }},
		{"traced", func() error { _, _, err := loan.TraceQuoteFor(a); return err }},
		{"json", func() error { _, trace, _ := loan.TraceQuoteFor(a); _, err := trace.MarshalJSON(); return err }},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				if err := c.evaluate(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
