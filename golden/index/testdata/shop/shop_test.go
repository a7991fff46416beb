package shop

import (
	"fmt"
	"testing"
)

func TestPostage(t *testing.T) {
	for _, c := range []struct {
		order *Order
		want  string
	}{
		{&Order{Country: "FR", Grams: 500}, "400 [{FR to 500 g shop.rules 23}] <nil>"},
		{&Order{Country: "FR", Grams: 2001}, "1900 [] <nil>"},
		{&Order{Country: "DE", Customer: &Customer{Years: 10}}, "0 [{loyal shop.rules 3}] <nil>"},
		{&Order{Country: "DE"}, `0 [] shop.rules:3: rule "loyal": o.Customer is nil`},
		{nil, `0 [] shop.rules:3: rule "loyal": o is nil`},
		{&Order{Country: "SE", Grams: 77}, "2500 [{remote shop.rules 4}] <nil>"},
		{&Order{Country: "NO", Note: "paint and glass"}, "3000 [{glass shop.rules 5}] <nil>"},
		{&Order{Note: "in 3 boxes"}, "1200 [{boxes shop.rules 20}] <nil>"},
		{&Order{Note: "no boxes"}, "1900 [] <nil>"},
	} {
		if got := fmt.Sprint(ExplainPostage(c.order)); got != c.want {
			t.Errorf("%+v gives %s, want %s", c.order, got, c.want)
		}
		if o := c.order; o != nil && (o.Quotes == 1) != (o.Country == "NO" || o.Country == "SE") {
			t.Errorf("%+v: the carrier was asked %d times", o, o.Quotes)
		}
	}
}
