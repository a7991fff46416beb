package main

// This file is also copied into the program that holds the generated code.

import (
	"math/rand/v2"
	"strconv"
	"time"
)

// Parcel is what the rules route.
type Parcel struct {
	Origin, Destination, Service, Sender string
	Grams, Cents                         int
	Fragile                              bool
}

// How many values each field has.
const (
	depots   = 80
	services = 5
	senders  = 1000
	maxGrams = 30_000
	maxCents = 100_000
)

// parcels returns the inputs, which are too many for a branch predictor to learn.
func parcels() []Parcel {
	r := rand.New(rand.NewPCG(1, 1))
	list := make([]Parcel, 65_536)
	for i := range list {
		list[i] = Parcel{
			Origin:      "depot" + strconv.Itoa(r.IntN(depots)),
			Destination: "depot" + strconv.Itoa(r.IntN(depots)),
			Service:     "service" + strconv.Itoa(r.IntN(services)),
			Sender:      "sender" + strconv.Itoa(r.IntN(senders)),
			Grams:       r.IntN(maxGrams),
			Cents:       r.IntN(maxCents),
			Fragile:     r.IntN(4) == 0,
		}
	}
	return list
}

// A Measurement is what one engine takes for a parcel, and its answers for the first few.
type Measurement struct {
	Nanoseconds float64
	Answers     []int
}

// measure returns route's time per parcel in the best of three rounds, and its answers for the
// first 256 parcels. A round calls route with 0 to count-1, but stops early once the duration round
// has passed.
func measure(route func(parcel int) int, count int, round time.Duration) Measurement {
	const batch = 256
	var m Measurement
	for i := range batch {
		m.Answers = append(m.Answers, route(i))
	}
	for range 3 {
		start, done := time.Now(), 0
		for done < count && (done == 0 || time.Since(start) < round) {
			for end := min(done+batch, count); done < end; done++ {
				route(done)
			}
		}
		if each := float64(time.Since(start)) / float64(done); m.Nanoseconds == 0 || each < m.Nanoseconds {
			m.Nanoseconds = each
		}
	}
	return m
}
