// Switches, selects, ranges and labels.
package p

func use(string) {}

func switches(s, other string, v any) {
	switch s {
	case "constant", other:
	}
	switch v := v.(type) {
	case string:
		use(v)
	}
}

func selects(in, out chan string) {
	select {
	case s := <-in:
		use(s)
	case <-in:
	case out <- "sent":
	}
}

func labels() {
outer:
	for range "loop" {
		continue outer
	}
again:
	use("jump")
	goto again
}

func later(s string) {
	defer use(s)
	go func() { use("literal") }()
}
