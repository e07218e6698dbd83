// Only the first file declares the variables that the probes of all files use.
package p

func first() { second() }
