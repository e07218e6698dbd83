package source

import (
	"os"
	"path/filepath"
	"testing"
)

func TestIsTemplate(t *testing.T) {
	for _, test := range []struct {
		name, text string
		want       bool
	}{
		{"footer.tmpl", "no action at all", true},
		{"page.html", "<p>{{- .Name}}</p>", true},
		{"page.html", `{{printf "%d" .Count}}`, true},
		{"letter.txt", `{{template "head"}}`, true},
		{"static.html", "<p>no action at all</p>", false},
		{"vue.html", `<p>{{ user.Name }} {{ $t('hello') }} {{ ending }}</p>`, false},
		{"en.toml", `greeting = "Hello, {{.Name}}"`, false},
	} {
		path := filepath.Join(t.TempDir(), test.name)
		if err := os.WriteFile(path, []byte(test.text), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := IsTemplate(path); got != test.want {
			t.Errorf("%s with %q: got %t", test.name, test.text, got)
		}
	}
}
