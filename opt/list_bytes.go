package opt

import "github.com/rulegen/rulegen/hir/match"

// listBytes makes a DISPATCH list the bytes of its arms in a switch, if they are few. For many
// bytes, a lookup table is easier to read and faster.
func listBytes(d *match.Dispatch) {
	const longList = 16
	ways, widest := d.Ways()
	d.Listed = 256-widest.Bytes.Len() <= max(longList, 2*len(ways))
}
