package p

func second(s string) { println(s) }
