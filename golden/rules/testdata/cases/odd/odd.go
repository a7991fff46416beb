// Package odd has rules that Go or its vet would refuse if they were copied as written.
package odd

type Point struct{ X, Y int }

func origin() Point { return Point{} }
