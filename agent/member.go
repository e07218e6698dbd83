package agent

import "unsafe"

// The kinds of a tuple's members that have a probe. A mask has [MemberBits] for each.
const (
	TextMember     = 1 // a string
	BoxedMember    = 2 // an empty interface
	MethodsMember  = 3 // any other
	BytesMember    = 4
	EnteringMember = 5 // bytes or a string, see [Entering]

	MemberBits = 4
)

// watchMembers probes the members of a tuple as a mask says. Their sites start at the given one.
//
//go:noinline
func watchMembers(site, mask uint64, members ...unsafe.Pointer) nothing { //nolint:unused // tupleTemplate calls it
	for i, member := range members {
		switch mask >> (MemberBits * i) % (1 << MemberBits) {
		case TextMember:
			look(site, HeldString, *(*string)(member))
		case BytesMember:
			look(site, HeldBytes, *(*string)(member))
		case EnteringMember:
			look(site, Entering, *(*string)(member))
		case BoxedMember:
			watchBoxed(site, *(*any)(member))
		case MethodsMember: // all such interfaces have their type in the same place
			watchBoxed(site, *(*interface{ method() })(member))
		default:
			continue
		}
		site++
	}
	return nothing{}
}
