package p

func second() { println() }
