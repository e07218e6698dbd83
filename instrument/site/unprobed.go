package site

// The reasons for which a site has no probe; see [Site.Unprobed].
const (
	WouldMoveRead    = "a probe would move the read ahead of a call that may change it"
	ValueDiscarded   = "the value is discarded"
	CannotReadBack   = "the value is stored where it cannot be read back"
	NoRoomInHeader   = "the header of the statement has no room for a probe"
	NoRoomAfterCall  = "there is no room for a probe after the call"
	StaticData       = "it is static data in a package that runs no initialiser"
	MustNotGrowStack = "the function must not grow the stack"
	TooManyResults   = "the call has too many results"
)
