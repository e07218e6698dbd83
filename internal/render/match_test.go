package render

import "testing"

func TestShortName(t *testing.T) {
	for name, want := range map[string]string{
		"?":                                 "?",
		"main.greet[...]":                   "main.greet[...]",
		"net/http.(*conn).serve":            "http.(*conn).serve",
		"example.com/shop/v2.(*Cart).Add":   "shop/v2.(*Cart).Add",
		"example.com/shop/v2/db.Open.func1": "db.Open.func1",
	} {
		if got := ShortName(name); got != want {
			t.Errorf("ShortName(%q) = %q, want %q", name, got, want)
		}
	}
}
