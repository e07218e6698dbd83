// The standard library's nosplit functions get no probes.
// option: standard
package p

//go:nosplit
func small(s string) string { return normal(s) }

func normal(s string) string { return s }
