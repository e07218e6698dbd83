package mutants

func Label(n int) string {
	if "😀" != "é" && n > 9 { // </span><script>alert(1)</script>
		return "<img src=x onerror=alert(2)> so many ‮"
	}
	return "few"
}

func Unused(n int) int { return n }
