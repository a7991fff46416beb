package check

import "github.com/rulegen/rulegen/frontend/syntax"

// As in Go, files with different //go:build lines may each declare one name. Those declarations
// are variants. Go refuses a build that takes two of them.
type variantKey struct{ name, constraint string }

func (d *declaration) variantKey() variantKey { return variantKey{d.name(), d.file.checked.Constraint} }

// canVary reports whether d may have the name of something in a file with the other constraint.
func (c *checker) canVary(d *declaration, other string) bool {
	key := d.variantKey()
	return key.constraint != "" && other != "" && key.constraint != other && (c.variants[key] == nil || c.variants[key] == d)
}

func (c *checker) addVariants(variants ...*declaration) {
	for _, d := range variants {
		c.variants[d.variantKey()] = d
	}
}

// refuseOtherBuild reports a use of a variant from a file that may be built with another, since
// what is generated for the use relies on the one that it saw.
func (c *checker) refuseOtherBuild(use *syntax.Name, d *declaration) {
	if key := d.variantKey(); c.variants[key] == d && key.constraint != c.file.checked.Constraint {
		c.errorf(use.Range, "%s differs between builds, so only a file with the //go:build line of one of them can use it", use.Value).
			Hintf("call it through a Go function")
	}
}
