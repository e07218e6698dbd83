package shared

func Work(n int) {
	n++ // want survived
	n-- // want survived
}
