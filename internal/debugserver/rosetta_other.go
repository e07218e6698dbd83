//go:build unix && !darwin

package debugserver

// Only macOS has Rosetta.

func isTranslated() bool     { return false }
func nativePrefix() []string { return nil }
