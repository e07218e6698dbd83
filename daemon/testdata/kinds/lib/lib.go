package lib

type Item struct{ Name string }

var Last string

func Echo(s string) string {
	return s // want s
}
