//go:build ignore

// This file is added to text/template/parse, because only that package can get from a node to its source.

package parse

// Rtsearch_source returns the source that a node was parsed from, or "" if the program has made the node itself.
func Rtsearch_source(n Node) string {
	if t := n.tree(); t != nil {
		return t.text
	}
	return ""
}
