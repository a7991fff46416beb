package main

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestSampleOrders(t *testing.T) {
	orders, err := os.Open("orders.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	defer orders.Close()
	var out strings.Builder
	if err := run("policy.json", orders, &out, io.Discard); err != nil {
		t.Fatal(err)
	}
	const want = `A1: allow, risk -30 (regular, checkout.rules:23), price 56.97 (gold discount, checkout.rules:32)
A2: deny (blocked country, checkout.rules:10)
A3: review (large first order, checkout.rules:13), risk 0, price 649.00
A4: review (high risk, checkout.rules:14), risk 60 (guest, checkout.rules:20; throwaway address, checkout.rules:21), price 29.90
A5: allow, risk 20 (guest, checkout.rules:20), price 26.07 (spring coupon, checkout.rules:31)
`
	if out.String() != want {
		t.Errorf("got\n%swant\n%s", &out, want)
	}
}

// editingReader rewrites the policy file before it gives each copy of an order.
type editingReader struct {
	path     string
	policies []string
}

func (r *editingReader) Read(p []byte) (int, error) {
	if len(r.policies) == 0 {
		return 0, io.EOF
	}
	err := os.WriteFile(r.path, []byte(r.policies[0]), 0o666)
	r.policies = r.policies[1:]
	return copy(p, `{"Country": "DE", "Email": "a@b.co", "Items": [{"Cents": 900, "Quantity": 1}]}`+"\n"), err
}

func TestPolicyChangesWhileRunning(t *testing.T) {
	const lenient = `{"FirstOrderLimit": 1000, "ReviewScore": 50}`
	path := filepath.Join(t.TempDir(), "policy.json")
	if err := os.WriteFile(path, []byte(lenient), 0o666); err != nil {
		t.Fatal(err)
	}
	var out, log strings.Builder
	orders := &editingReader{path, []string{lenient, `{"FirstOrderLimit": 800}`, `{"Blocked": ["DE"]}`, `{"Blokced": []}`}}
	if err := run(path, orders, &out, &log); err != nil {
		t.Fatal(err)
	}
	var decisions []string
	for line := range strings.Lines(out.String()) {
		decisions = append(decisions, strings.Trim(strings.Fields(line)[1], ","))
	}
	if got := strings.Join(decisions, " "); got != "allow review deny deny" || !strings.Contains(log.String(), "Blokced") {
		t.Errorf("got %q, and the log\n%s", got, &log)
	}
}

func TestBadOrdersDoNotStopTheRest(t *testing.T) {
	const orders = `{"Email": "a@b.co", "Items": [{"Cents": 9223372036854775807, "Quantity": 2}]}
{"Contry": "KP"}
{"ID": "last", "Country": "KP"}`
	var out, log strings.Builder
	err := run("policy.json", strings.NewReader(orders), &out, &log)
	const want = `line 1: checkout.rules:6: rule "large first order": overflow
line 2: json: unknown field "Contry"
`
	if err == nil || log.String() != want || !strings.HasPrefix(out.String(), "last: deny") {
		t.Errorf("got %v, the output\n%sand the log\n%s", err, &out, &log)
	}
}
