package main

import (
	"fmt"
	"io"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/shopspring/decimal"

	"github.com/rulegen/rulegen/runtime/exact"
)

// Invoice is an order whose money is kept in our decimals.
type Invoice = invoiceOf[exact.Decimal]

type invoiceOf[D any] struct {
	Lines         []invoiceLine[D]
	Discount, Tax D
}

type invoiceLine[D any] struct {
	Price    D
	Quantity int64
}

// randomInvoices gives the same invoices, of one to eight lines, whatever their type of decimal.
func randomInvoices[D any](hundredths func(int64) D) []invoiceOf[D] {
	r := rand.New(rand.NewPCG(1, 2))
	invoices := make([]invoiceOf[D], inputs)
	for i := range invoices {
		lines := make([]invoiceLine[D], 1+r.IntN(8))
		for j := range lines {
			lines[j] = invoiceLine[D]{hundredths(r.Int64N(50_000)), 1 + r.Int64N(9)}
		}
		invoices[i] = invoiceOf[D]{lines, hundredths(5 * r.Int64N(6)), hundredths([]int64{7, 19}[r.IntN(2)])}
	}
	return invoices
}

var one = decimal.New(100, -2) // with the places of the rates, so that adding needs no rescaling

func totalByHand(invoice *invoiceOf[decimal.Decimal]) decimal.Decimal {
	net := decimal.New(0, -2)
	for _, line := range invoice.Lines {
		net = net.Add(line.Price.Mul(decimal.NewFromInt(line.Quantity)))
	}
	return net.Mul(one.Sub(invoice.Discount)).Mul(one.Add(invoice.Tax)).Round(2)
}

// reportInvoice times a rule on decimals beside the same steps with shopspring/decimal.
func reportInvoice(out io.Writer, duration time.Duration) error {
	ours := randomInvoices(func(n int64) exact.Decimal { return exact.Ratio(n, 100) })
	theirs := randomInvoices(func(n int64) decimal.Decimal { return decimal.New(n, -2) })
	generated := func(start int, cents []int64) error {
		for i := range cents {
			total, err := InvoiceTotal(&ours[start+i])
			if err != nil {
				return err
			}
			cents[i], _ = total.Mul(exact.Int(100)).Floor()
		}
		return nil
	}
	byHand := func(start int, cents []int64) error {
		for i := range cents {
			cents[i] = totalByHand(&theirs[start+i]).CoefficientInt64()
		}
		return nil
	}
	ns, err := race(duration, 2, 0, generated, byHand)
	if err != nil {
		return fmt.Errorf("invoice: %w", err)
	}
	cents := make([]int64, inputs)
	allocations := testing.AllocsPerRun(1, func() { generated(0, cents) }) / inputs
	fmt.Fprintln(out, "\n| ns for one evaluation on decimals | rulegen | By hand with shopspring/decimal | Speed against it | Allocations |\n|---|--:|--:|--:|--:|")
	fmt.Fprintf(out, "| Invoice | %.1f | %.0f | %.1f× | %g |\n", ns[0], ns[1], ns[1]/ns[0], allocations)
	return nil
}
