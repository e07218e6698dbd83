package record

// AddAccepted records that a connection or a datagram has come in at a local port, which is zero if there is none.
//
//go:noinline
func AddAccepted(port int) {
	if place := here(); Due(place) {
		addValue(place, Header{Kind: Accepted, Detail: uint64(port)}, "")
	}
}
