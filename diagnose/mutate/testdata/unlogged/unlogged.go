package unlogged

func Large(n int) bool { return n > 10 }
