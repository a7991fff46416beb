// Package facts gives a JSON object the names and types that "rulegen eval"
// checks an expression against, and the Go that holds it when that runs.
package facts

import (
	"strconv"

	"github.com/rulegen/rulegen/cmd/rulegen/internal/runner/driver"
)

type kind int

const (
	unknown kind = iota // only null, or nothing, was seen
	boolean
	integer  // fits in an int64
	fraction // any other number, kept exact
	text
	list
	record
	dictionary // an object whose keys are data
	mixed
)

// maxFields is where an object stops being a record, whose size costs build time.
const maxFields = 1000

// A shape is the type of all the values at one place: of a fact, or of a field
// in every element of a list.
type shape struct {
	kind     kind
	optional bool   // it may be null or absent
	open     bool   // a record of which no value was seen, so that it may have any field
	elem     *shape // of a list or dictionary
	keys     []string
	fields   map[string]*shape
	only     *driver.Node // the one value of a record that is in no list
}

func shapeOf(n *driver.Node, inList bool) *shape {
	s := new(shape)
	switch n.Kind {
	case driver.Null:
		s.optional = true
	case driver.Bool:
		s.kind = boolean
	case driver.String:
		s.kind = text
	case driver.Number:
		s.kind = fraction
		if _, err := strconv.ParseInt(string(n.Raw), 10, 64); err == nil {
			s.kind = integer
		}
	case driver.Array:
		s.kind, s.elem = list, new(shape)
		for _, child := range n.Children {
			s.elem.merge(shapeOf(child, true))
		}
	case driver.Object:
		s.kind = record
		for _, child := range n.Children {
			s.field(child.Key).merge(shapeOf(child, inList))
		}
		if !inList {
			s.only = n
		}
	}
	return s
}

// field returns a field of a record, adding it if it is new.
func (s *shape) field(key string) *shape {
	if s.fields[key] == nil {
		if s.fields == nil {
			s.fields = map[string]*shape{}
		}
		s.keys, s.fields[key] = append(s.keys, key), new(shape)
	}
	return s.fields[key]
}

func (s *shape) isNumber() bool { return s.kind == integer || s.kind == fraction }

// merge widens s to hold the values of other too, which it takes over.
func (s *shape) merge(other *shape) {
	optional := s.optional || other.optional
	for _, object := range []*shape{s, other} {
		if s.kind == dictionary || other.kind == dictionary || len(object.keys) > maxFields {
			object.toDictionary()
		}
	}
	switch {
	case other.kind == unknown:
	case s.kind == unknown:
		*s = *other
	case s.kind != other.kind && s.isNumber() && other.isNumber():
		s.kind = fraction
	case s.kind == record && other.kind == dictionary:
		s.toDictionary()
		s.elem.merge(other.elem)
	case s.kind != other.kind:
		*s = shape{kind: mixed}
	case s.kind == list, s.kind == dictionary:
		s.elem.merge(other.elem)
	case s.kind == record:
		for _, key := range s.keys {
			s.fields[key].optional = s.fields[key].optional || other.fields[key] == nil
		}
		for _, key := range other.keys {
			other.fields[key].optional = other.fields[key].optional || s.fields[key] == nil
			s.field(key).merge(other.fields[key])
		}
	}
	s.optional = optional
}

// toDictionary turns a record into a map whose values hold all its fields.
func (s *shape) toDictionary() {
	if s.kind != record {
		return
	}
	elem := new(shape)
	for _, key := range s.keys {
		elem.merge(s.fields[key])
	}
	*s = shape{kind: dictionary, optional: s.optional, elem: elem}
}
