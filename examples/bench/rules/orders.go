package main

import (
	"fmt"
	"math/rand/v2"
)

// Order holds the facts of every workload.
type Order struct {
	Country, Channel, Path, Email  string
	Cents, Quantity, Discount, Age int64
	Express                        bool
}

// inputs is enough orders that the CPU cannot learn their branches.
const inputs = 65_536

func randomOrders() []Order {
	r := rand.New(rand.NewPCG(1, 2))
	pick := func(choices ...string) string { return choices[r.IntN(len(choices))] }
	orders := make([]Order, inputs)
	for i := range orders {
		orders[i] = Order{
			Country:  fmt.Sprint("C", r.IntN(40)),
			Channel:  pick("web", "app", "phone", "store"),
			Path:     fmt.Sprint(pick("/api/v2/orders/", "/api/v1/orders/", "/static/", "/"), r.IntN(1e6)),
			Email:    fmt.Sprint(pick("li", "maria.garcia", "o'neil", "sam+shop"), r.IntN(1000), pick("@", "@", "@", " at "), pick("example.com", "mail.example.org", "localhost")),
			Cents:    r.Int64N(100_000),
			Quantity: 1 + r.Int64N(9),
			Discount: 5 * r.Int64N(6),
			Age:      12 + r.Int64N(70),
			Express:  r.IntN(4) == 0,
		}
	}
	return orders
}
