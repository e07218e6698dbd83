//go:build !(linux && (amd64 || arm64)) || debugserver

package process

// FollowsChildren says whether probed processes announce themselves on this system.
const FollowsChildren = false

func (*Tree) listen(string) {}

// Descendants returns nothing, because no descendant could be followed here.
func (*Tree) Descendants() []int { return nil }
