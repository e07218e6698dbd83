package render

// Listed returns how many items of a list to write, given a limit. It never leaves
// out just one item, because the note that says so would take as much room.
func Listed(items, limit int) int {
	if items <= limit+1 {
		return items
	}
	return limit
}
