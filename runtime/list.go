package rulegen

// Fill copies table into room, which has its length, and returns room.
func Fill[List ~[]Value, Value any](room, table List) List {
	copy(room, table)
	return room
}
