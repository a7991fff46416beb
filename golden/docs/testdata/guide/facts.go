package guide

import "time"

type Decision int

const (
	Allow Decision = iota
	Review
	Deny
)

type Customer struct {
	Orders int
	Age    *int
	Joined time.Time
}

type Item struct{ Cents, Quantity int }

type Order struct {
	Country, Email string
	Gift           bool
	Customer       *Customer
	Items          []Item
	Placed         time.Time
}
