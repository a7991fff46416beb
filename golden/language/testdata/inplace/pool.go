package inplace

import (
	"sync"
	"sync/atomic"
)

type Conn struct {
	mu     sync.Mutex
	Name   string
	Checks int
}

func (c *Conn) Check() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.Checks++
	return true
}

type Counter int

func (c *Counter) Add() bool { *c++; return true }

type Plain struct{ Hits Counter }

type Pool struct {
	Conns    []Conn
	Pair     [2]Conn
	Grid     [][2]Plain
	Main     *Conn
	Backup   Conn
	Counters []Counter
	Calls    atomic.Int64
	Done     chan bool
}

func NewPool() *Pool {
	return &Pool{Conns: make([]Conn, 2), Grid: make([][2]Plain, 1), Counters: make([]Counter, 2)}
}

func NewPlain() Plain { return Plain{} }

func Probe(c interface{ Check() bool }) bool { return c.Check() }

func AddToAll(all ...*Plain) bool {
	for _, p := range all {
		p.Hits++
	}
	return true
}

func IsOpen(done chan bool) bool { return done != nil }
