package lib

type Item struct{ Name string }

var Last string

// The package has nothing to initialise, but this body is not static data.
var Join = func(s string) string {
	return "f" + s // want +"f" + s
}

func Echo(s string) string {
	return s // want s
}
