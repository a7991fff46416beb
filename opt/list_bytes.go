package opt

import "github.com/rulegen/rulegen/hir/match"

// listBytes sets d.Listed if few bytes lead anywhere but to the most common branch of the
// alternation d. Its switch on the next byte then lists those bytes as cases. For many bytes, a
// lookup table is easier to read and faster.
func listBytes(d *match.Dispatch) {
	const longList = 16
	ways, widest := d.Ways()
	d.Listed = 256-widest.Bytes.Len() <= max(longList, 2*len(ways))
}
