// Package odd has rules that Go or its vet would refuse if they were copied as written.
package odd

import "fmt"

type Point struct{ X, Y int }

func origin() Point { return Point{} }

type Box[T any] struct{ Value T }

type Grid struct{ Cells [2]Counter }

type Counter int

func (c *Counter) Next() int {
	*c++
	return int(*c)
}

func one() int { return 1 }

func typeOf(x any) string { return fmt.Sprintf("%T", x) }

func grid() Grid { return Grid{} }

func apply(f func() int) int { return f() }

// Hooks has fields whose types have no names.
type Hooks struct {
	Feed  <-chan int
	Run   func(string, ...int) (int, error)
	Shape interface{ Area() float64 }
	Pair  struct {
		Point
		Tag string `json:"tag"`
	}
}
