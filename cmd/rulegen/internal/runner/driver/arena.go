package driver

// An arena hands out short byte slices from larger blocks, to save an allocation for each input value.
// It never reuses memory: the garbage collector frees a block when no slice of it is left.
type arena struct{ unused []byte }

func (a *arena) allocate(size int) []byte {
	if size > len(a.unused) {
		a.unused = make([]byte, max(size, 16<<10))
	}
	slice := a.unused[:size:size]
	a.unused = a.unused[size:]
	return slice
}

// clone returns a copy of text.
func (a *arena) clone(text []byte) []byte { return append(a.allocate(len(text))[:0], text...) }
