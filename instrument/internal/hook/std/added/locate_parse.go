//go:build ignore

// This file is added to text/template/parse, because only that package can get from a node to its source.

package parse

import rtsearch_agent "runtime.rtsearch/agent"

// rtsearch_fileName lets the declaration of Tree name the type with no import.
type rtsearch_fileName = rtsearch_agent.File

// Rtsearch_describe describes a node of the template with the given root.
// The result has no source if the program has made the node itself.
func Rtsearch_describe(n Node, root *ListNode) (p rtsearch_agent.Provenance) {
	t := n.tree()
	// Package html/template adds the names of its escapers to an action. They have that action's position, but no tree.
	if n.Type() == NodeIdentifier && t == nil && root != nil {
		t = root.tree()
	}
	if t == nil {
		return p
	}
	p.File, p.Template, p.Name, p.Offset = t.rtsearch_file, t.text, t.ParseName, uint64(n.Position())
	if text, ok := n.(*TextNode); ok {
		p.Output = rtsearch_agent.View(text.Text)
	}
	return p
}
