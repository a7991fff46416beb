package main

import (
	"errors"
	"math"
	"math/bits"
	"regexp"
	"strings"
)

// These are the rules as a careful programmer would write them, with the same checks.

var (
	errNoOrder  = errors.New("the order is nil")
	errOverflow = errors.New("overflow")
)

func eligibleByHand(o *Order) (bool, error) {
	if o == nil {
		return false, errNoOrder
	}
	return (o.Channel == "web" || o.Country == "C7") && (o.Cents >= 10_000 || o.Age < 26), nil
}

func currentByHand(o *Order) (bool, error) {
	if o == nil {
		return false, errNoOrder
	}
	return strings.HasPrefix(o.Path, "/api/v2/"), nil
}

const emailPattern = `^[\w.+-]+@[\w-]+(?:\.[\w-]+)+$`

var email = regexp.MustCompile(emailPattern)

func reachableByHand(o *Order) (bool, error) {
	if o == nil {
		return false, errNoOrder
	}
	return email.MatchString(o.Email), nil
}

func priceByHand(o *Order) (int64, error) {
	if o == nil {
		return 0, errNoOrder
	}
	net, netFits := multiply(o.Cents, o.Quantity)
	discounted, discountedFits := multiply(net, 100-o.Discount)
	taxed, taxedFits := multiply(discounted, 119)
	if !netFits || !discountedFits || !taxedFits || o.Discount < 100-math.MaxInt64 {
		return 0, errOverflow
	}
	half := int64(5000)
	if taxed < 0 {
		half = -half
	}
	price := taxed/10_000 + (taxed%10_000+half)/10_000
	if o.Express {
		price += 990
	}
	return price, nil
}

func multiply(a, b int64) (int64, bool) {
	high, low := bits.Mul64(uint64(a), uint64(b))
	return int64(low), int64(high)-(a>>63)&b-(b>>63)&a == int64(low)>>63
}
