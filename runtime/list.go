package rulegen

// Fill copies the constant list table into buffer, which has the same length, and returns buffer.
func Fill[List ~[]Value, Value any](buffer, table List) List {
	copy(buffer, table)
	return buffer
}
