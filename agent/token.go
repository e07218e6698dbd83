package agent

// A token says that one text has no row, which spares the next read of just that
// text a scan or a memo. It is a hash of all that a memo is checked against.
var tokens [1 << 10]uint64

// forgotten counts the memos that have been declared void.
var forgotten uint64

// cycle is the result of collections, from before the first token.
var cycle = &noCycle

var noCycle uint32

func tokenPlace(s string) *uint64 { return &tokens[uint32(address(s)+uintptr(len(s)))*0x9e3779b1>>22] }

func tokenOf(s string) uint64 {
	last := uintptr(len(s) - wordLen)
	return uint64(address(s))*0x9e3779b97f4a7c15 + uint64(last)*0xff51afd7ed558ccd +
		uint64(state.Stamp)*0xc4ceb9fe1a85ec53 + (forgotten<<32|uint64(*cycle))*0xbf58476d1ce4e5b9 +
		wordAt(s, 0)*0x94d049bb133111eb + wordAt(s, last/2)*0xd6e8feb86659fd93 + wordAt(s, last)*0xa0761d6478bd642f
}

// keepToken takes a token that was made before s was scanned.
func keepToken(s string, token uint64) {
	if cycle == &noCycle {
		cycle = collections()
	} else if !onStack(*hide(&s)) {
		*tokenPlace(s) = token
	}
}
