// Each statement that does something sets its own bit.
package p

func statements(n int) int {
	var unset int
	_ = unset
	if n > 0 {
		n++
	} else if n < 0 {
		n--
	}
	switch n {
	case 1:
		return 1
	}
	return n
}
