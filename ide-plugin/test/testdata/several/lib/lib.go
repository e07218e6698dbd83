package lib

func Title(s string) string {
	return "== " + s
}
