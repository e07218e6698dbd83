// One probe stands for all the constants of a region, wherever the grammar has room for it.
package p

func log(...string)  {}
func ok(string) bool { return true }

func statement() {
	log("a", "b")
	known := "c"
	log(known)
}

func conditions(n int) {
	if n > 0 && ok("right side") {
	} else if v := ok("else if"); v {
	}
	for ; ok("condition"); log("post") {
	}
	for ; n > 0; n = len(map[string]int{"post": n}) {
	}
}

type name string

func noRoom(n name) {
	for ; n != ""; n = "named" {
	}
}
