//go:build (!(linux && (amd64 || arm64)) || debugserver) && !windows

package process

const (
	// FollowsChildren says whether probed processes announce themselves on this system.
	FollowsChildren = false
	// FollowsCommands says whether the probed processes of a [Command] do so too.
	FollowsCommands = false
)

func (*Tree) listen(string) {}

// Descendants returns nothing, because no descendant could be followed here.
func (*Tree) Descendants() []int { return nil }
