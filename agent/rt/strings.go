package rt

// HasPrefix is strings.HasPrefix, which the agent cannot import.
func HasPrefix(s, prefix string) bool {
	return len(s) >= len(prefix) && s[:len(prefix)] == prefix
}

// Cut returns the parts of s before and after the first separator.
// If s has no separator, it returns s and "".
func Cut(s string, separator byte) (before, after string) {
	if i := IndexByte(s, separator); i >= 0 {
		return s[:i], s[i+1:]
	}
	return s, ""
}
