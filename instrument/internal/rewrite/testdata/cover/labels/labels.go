// A probe goes after a label, unless a break or a continue needs the label on its loop.
package p

func labels(n int) {
outer:
	for range n {
		continue outer
	}
again:
	n++
	goto again
}
