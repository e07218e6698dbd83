// Sites are numbered through the whole package, and a file with no probes stays as it is.
package p

func first(s string) { second(s) }
