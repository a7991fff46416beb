package values

import (
	"errors"
	"math/big"
	"net"
	"net/netip"
	"time"
)

type Account struct {
	Owner *Person
	Staff []*Person
	Notes map[string]string
}

type Person struct {
	Age  int
	Boss *Person
}

func (p *Person) Validate() error {
	if p.Age < 0 {
		return errors.New("not born yet")
	}
	return nil
}

func (p *Person) Deputy() *Person { return p.Boss }

// Item has a sort order that ignores its name.
type Item struct {
	Name  string
	Price int
}

func (a Item) Compare(b Item) int { return a.Price - b.Price }

// Ticket is like Item, but its fields are private to this package.
type Ticket struct {
	holder string
	seat   int
}

func (a *Ticket) Cmp(b *Ticket) int { return a.seat - b.seat }

type Visit struct {
	From  netip.Addr
	Count *big.Int
	Slots map[time.Time]string
}

func IP(text string, short bool) net.IP {
	if short {
		return net.ParseIP(text).To4()
	}
	return net.ParseIP(text)
}

func Twice[T ~int](n T) T { return 2 * n }
