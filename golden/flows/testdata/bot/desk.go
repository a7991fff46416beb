package bot

import (
	"errors"
	"time"
)

type Tier string

const (
	Basic Tier = "basic"
	Gold  Tier = "gold"
)

type Desk struct {
	Opened  time.Time
	tickets int
	charged int
}

var errDeclined = errors.New("declined")

func (d *Desk) Ticket() int {
	d.tickets++
	return d.tickets
}

func (d *Desk) Charge(nights uint8) error {
	if nights > 5 {
		return errDeclined
	}
	d.charged += int(nights)
	return nil
}
