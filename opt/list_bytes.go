package opt

import "github.com/rulegen/rulegen/hir/match"

// listBytes has a DISPATCH name the bytes of its arms where they are few. Long
// lists read and run better as a table.
func listBytes(d *match.Dispatch) {
	const longList = 16
	ways, widest := d.Ways()
	d.Listed = 256-widest.Bytes.Len() <= max(longList, 2*len(ways))
}
