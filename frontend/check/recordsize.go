package check

import "github.com/rulegen/rulegen/frontend/syntax"

// maxRecordFields limits the fields of a record, counting those of the records that it holds by
// value. go/types and the Go compiler visit every one, so 30 records that each hold the one before
// twice would take them hours.
const maxRecordFields = 100_000

// limitRecordSizes reports each record that is the first to pass maxRecordFields. It also empties
// the record's stub, which keeps the cost of checking the rest of the package within the limit.
func (c *checker) limitRecordSizes() {
	sizes := map[*declaration]int{}
	for _, f := range c.files {
		for _, decl := range f.syntax.Decls {
			if record, ok := decl.(*syntax.TypeDecl); ok {
				c.recordSize(c.declared[record.Name.Value], sizes)
			}
		}
	}
}

// recordSize returns the number of fields in d at all depths, or 0 if d is not a record. sizes
// holds the results so far.
func (c *checker) recordSize(d *declaration, sizes map[*declaration]int) int {
	if size, known := sizes[d]; known || d == nil {
		return size
	}
	sizes[d] = 0 // for a record that holds itself, which is reported elsewhere
	record, ok := d.syntax.(*syntax.TypeDecl)
	if !ok {
		return 0
	}
	size := 0
	for _, field := range record.Fields {
		size += c.fieldSize(&field.Field, sizes)
	}
	if size > maxRecordFields {
		c.errorf(d.at(), "%s has more than the limit of %d fields, counting those of the records in it", d.name(), maxRecordFields).
			Hintf("write * before the type of a field that is a record")
		d.outline.Fields, size = nil, 0
	}
	sizes[d] = size
	return size
}

// fieldSize returns how many fields a line such as `a, b Address` adds to its record, at all depths.
func (c *checker) fieldSize(field *syntax.Field, sizes map[*declaration]int) int {
	inner := 0
	switch t := field.Type.(type) {
	case *syntax.ArrayType:
		inner = c.fieldSize(&syntax.Field{Type: t.Elem}, sizes)
	case *syntax.StructType:
		for _, field := range t.Fields {
			inner += c.fieldSize(field, sizes)
		}
	case *syntax.NamedType:
		if t.Package == nil {
			inner = c.recordSize(c.declared[t.Name.Value], sizes)
		}
	}
	return max(len(field.Names), 1) * (1 + min(inner, maxRecordFields))
}
