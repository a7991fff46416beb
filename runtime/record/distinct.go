package record

import (
	"hash/maphash"
	"math/big"
	"net/netip"
	"reflect"
	"time"

	"github.com/rulegen/rulegen/runtime/show"
)

// Distinct returns a new list with the first of each group of elements of list that are [Equal].
// own is as for [EqualFunc]. It has the signature of loose.Distinct, but never fails.
func Distinct[List ~[]T, T any](list List, _ string, own any) (List, error) {
	return DistinctFunc(list, NewHasher(own), func(x, y T) (bool, error) { return EqualFunc(x, y, own, nil), nil })
}

// DistinctFunc returns a new list with the first of each group of elements of list that are equal.
// It calls equal only for elements to which hasher gives the same hash, and stops at an error.
func DistinctFunc[List ~[]T, T any](list List, hasher *Hasher, equal func(x, y T) (bool, error)) (List, error) {
	kept, withHash := List{}, map[uint64][]int{}
elements:
	for i := range list {
		hash, canEqual := hasher.hashElement(reflect.ValueOf(&list[i]).Elem())
		for _, earlier := range withHash[hash] {
			same, err := equal(kept[earlier], list[i])
			if err != nil {
				return nil, err
			}
			if same {
				continue elements
			}
		}
		if canEqual {
			withHash[hash] = append(withHash[hash], len(kept))
		}
		kept = append(kept, list[i])
	}
	return kept, nil
}

// A Hasher gives the same hash to any two values that are [Equal].
type Hasher struct {
	// Loose, if not nil, is given each part of type any, and returns what to hash in its place.
	Loose func(x any) any

	comparison
	seed   maphash.Seed
	inside map[visit]bool // the pointers, lists and maps on the way to the current part
	cyclic bool           // the current element holds itself
	hasNaN bool           // the current element holds a NaN
}

// NewHasher returns a Hasher for the equality that [EqualFunc] has with this own.
func NewHasher(own any) *Hasher {
	h := &Hasher{seed: maphash.MakeSeed(), inside: map[visit]bool{}}
	if own != nil {
		h.ownPackage = reflect.TypeOf(own).Elem().PkgPath()
	}
	return h
}

// hashElement returns the hash of v. canEqual is false if v holds a NaN, and so equals nothing.
func (h *Hasher) hashElement(v reflect.Value) (hash uint64, canEqual bool) {
	h.cyclic, h.hasNaN = false, false
	hash = h.hash(v)
	if h.cyclic { // equal cycles may have different lengths, so all get one hash
		return 0, true
	}
	return hash, !h.hasNaN
}

func (h *Hasher) hash(v reflect.Value) (hash uint64) {
	switch v.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Map:
		at := visit{typ: v.Type(), x: v.Pointer()}
		if v.Kind() == reflect.Slice {
			at.length = v.Len()
		}
		if h.cyclic = h.cyclic || h.inside[at]; h.cyclic {
			return 0
		}
		h.inside[at] = true
		defer delete(h.inside, at)
	case reflect.Interface:
		if h.Loose != nil {
			return h.hash(reflect.ValueOf(h.Loose(v.Interface())))
		}
	case reflect.Invalid:
		return 0
	}
	if _, hasMethod := h.byMethod(v, v); hasMethod {
		return h.hashOpaque(show.Addressable(v))
	}
	switch kind := v.Kind(); {
	case kind == reflect.Pointer, kind == reflect.Interface:
		return h.hash(v.Elem())
	case kind == reflect.Slice, kind == reflect.Array:
		for i := range v.Len() {
			hash = h.mix(hash, h.hash(v.Index(i)))
		}
	case kind == reflect.Map:
		for key, value := range v.Seq2() {
			hash += h.mix(h.hash(key), h.hash(value)) // a sum does not depend on the order
		}
	case kind == reflect.Struct && (!IsNull(v.Type()) || v.Field(1).Bool()):
		v = show.Addressable(v)
		for i := range v.NumField() {
			if v.Type().Field(i).Name != "_" {
				hash = h.mix(hash, h.hash(show.Exposed(v.Field(i))))
			}
		}
	case isJSONNumber(v.Type()):
		if number, valid := new(big.Rat).SetString(v.String()); valid {
			return maphash.String(h.seed, number.String())
		}
		return maphash.String(h.seed, v.String())
	case kind != reflect.Struct && v.Comparable():
		h.hasNaN = h.hasNaN || !v.Equal(v)
		return maphash.Comparable(h.seed, v.Interface())
	}
	return hash
}

func (h *Hasher) mix(a, b uint64) uint64 { return maphash.Comparable(h.seed, [2]uint64{a, b}) }

// hashOpaque hashes the addressable v, whose type is compared by a method. Nothing says which parts
// such a method looks at, so all values get one hash, except times, dates, addresses and numbers.
func (h *Hasher) hashOpaque(v reflect.Value) uint64 {
	switch x := v.Addr().Interface().(type) {
	case *time.Time:
		return h.mix(uint64(x.Unix()), uint64(x.Nanosecond()))
	case *netip.Addr:
		return maphash.Comparable(h.seed, plainAddress(*x))
	case *big.Int:
		return maphash.Bytes(h.seed, x.Bytes())
	case *big.Rat:
		return maphash.String(h.seed, x.String())
	case interface {
		Rat() *big.Rat
		Exponent() int32
	}: // shopspring/decimal
		return maphash.String(h.seed, x.Rat().String())
	}
	if show.UnderlyingPredeclared(v.Type()) != "" { // decimal and date have one form for each value
		return maphash.Comparable(h.seed, v.Interface())
	}
	return 0
}
