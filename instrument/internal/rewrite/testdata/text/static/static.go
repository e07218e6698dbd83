// A probe would give this package an initialiser, and so a place in the order of initialisation.
package p

var names = []string{"a", "b"}
