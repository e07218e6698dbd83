//go:build ignore

// This file is added to text/template/parse, because only that package can get from a node to its source.

package parse

// Rtsearch_source returns the hash of the source that a node was parsed from, or 0 if the program has made the node itself.
func Rtsearch_source(n Node) uint64 {
	if t := n.tree(); t != nil {
		return t.rtsearch_source
	}
	return 0
}
