package dead

import "time"

type Customer struct{ Age uint8 }

type Order struct {
	Country, Agent string
	Cents, Limit   int
	Score          float64
	Gift           bool
	At             time.Time
	Customer       *Customer
}

func (o *Order) Refresh() bool { return o.Gift }
