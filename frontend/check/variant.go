package check

import "github.com/rulegen/rulegen/frontend/syntax"

// A variantKey identifies a variant: one of several declarations of the same name, in files with
// different //go:build lines. As in Go, that is allowed as long as no build includes two of them.
type variantKey struct{ name, constraint string }

func (d *declaration) variantKey() variantKey { return variantKey{d.name(), d.file.checked.Constraint} }

// canVary reports whether d may share its name with a declaration in a file whose //go:build
// constraint is other. It may if both files have a constraint, the two differ, and no other
// declaration has both d's name and d's constraint.
func (c *checker) canVary(d *declaration, other string) bool {
	key := d.variantKey()
	return key.constraint != "" && other != "" && key.constraint != other && (c.variants[key] == nil || c.variants[key] == d)
}

func (c *checker) addVariants(variants ...*declaration) {
	for _, d := range variants {
		c.variants[d.variantKey()] = d
	}
}

// refuseOtherBuild reports an error if d is a variant and the current file has another build
// constraint. The code generated for the use depends on d, but might be built with a different
// variant.
func (c *checker) refuseOtherBuild(use *syntax.Name, d *declaration) {
	if key := d.variantKey(); c.variants[key] == d && key.constraint != c.file.checked.Constraint {
		c.errorf(use.Range, "%s differs between builds, so only a file with the //go:build line of one of them can use it", use.Value).
			Hintf("call it through a Go function")
	}
}
