package main

import (
	"database/sql"
	"math/big"
	"net/netip"
	"time"
)

//go:generate go run github.com/rulegen/rulegen/cmd/rulegen -runtime github.com/rulegen/rulegen/runtime

// A Level is a number that requests may give by name.
type Level uint8

// The levels.
const (
	Low Level = iota
	High
)

// Stamps is embedded in an Account.
type Stamps struct{ Opened time.Time }

// An Account has a field of each kind of Go type that the OpenAPI document describes in its own way.
type Account struct {
	Stamps
	ID       int64 `json:"id,string"`
	Level    Level
	Score    float64
	Patience time.Duration
	Address  netip.Addr
	Balance  *big.Int
	Nickname sql.NullString
	Limits   map[string]int16
	Pair     [2]bool
	Secret   []byte
	Extra    any
	Parent   *Account
	Hidden   func() `json:"-"`
}
