package shop

const sample = 3

type fake struct{}

func (o *Order) Sample() int { return sample }
