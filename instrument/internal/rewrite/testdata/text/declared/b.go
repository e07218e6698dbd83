package p

const (
	soldOut = "sold out"
	Closed  = "closed"
	letter  = 'x'
)

//line grammar.y:100
const moved = "the position is the physical one"
