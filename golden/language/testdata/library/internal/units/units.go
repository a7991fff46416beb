// Package units cannot be imported by the rules' package.
package units

type Grams int

type Scale struct{ Most Grams }
