package passes

type Order struct {
	Country  string
	Cents    int64
	Quantity uint8
	Coupons  []string
	Customer *Customer
}

type Customer struct {
	Orders int
	Trade  bool
}

// forget stands for any Go function, which may change the facts.
func forget(o *Order) bool {
	o.Customer = nil
	return true
}
