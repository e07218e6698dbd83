package monkey

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"
)

// A Guide tells monkeys what they cannot find out. All of it is optional.
type Guide struct {
	Login   *Login            `yaml:"login"`
	Headers map[string]string `yaml:"headers"` // for each request
	Inputs  map[string]string `yaml:"inputs"`  // by the name of a field, a wildcard or a member
	Start   []string          `yaml:"start"`   // more paths to start from
	Skip    []string          `yaml:"skip"`    // patterns of [http.ServeMux]

	skipped []*http.ServeMux // one each, since they may overlap
}

// A Login is a form to fill in.
type Login struct {
	Page   string            `yaml:"page"` // the path that shows it
	Fields map[string]string `yaml:"fields"`
}

// ReadGuide reads one in YAML, or in JSON.
func ReadGuide(from io.Reader) (g Guide, _ error) {
	decoder := yaml.NewDecoder(from)
	decoder.KnownFields(true)
	if err := decoder.Decode(&g); errors.Is(err, io.EOF) {
		return g, nil
	} else if wrong, ok := errors.AsType[*yaml.TypeError](err); ok {
		names := strings.NewReplacer("in type monkey.Guide", "among login, headers, inputs, start and skip", "in type monkey.Login", "among page and fields",
			"cannot unmarshal", "cannot take", " into []string", " for a list", " into map[string]string", " for names with values", " into string", " for a text",
			" into monkey.Guide", " for names with values", " into monkey.Login", " for names with values", "!!str ", "", "!!seq", "a list", "!!map", "names with values")
		return g, errors.New(names.Replace(wrong.Errors[0]))
	} else if err != nil {
		return g, errors.New(strings.TrimPrefix(err.Error(), "yaml: "))
	}
	if more := new(any); !errors.Is(decoder.Decode(more), io.EOF) && *more != nil {
		return g, errors.New("it holds several documents")
	}
	return g, g.compile()
}

func (g *Guide) compile() error {
	if l := g.Login; l != nil && (!isPath(l.Page) || strings.Contains(l.Page, "?") || len(l.Fields) == 0) {
		return errors.New("login needs a page, such as /login, and fields")
	}
	for name, value := range g.Headers {
		if !isToken(name) || strings.ContainsFunc(value, unicode.IsControl) {
			return fmt.Errorf("the header %q cannot be sent", name)
		}
	}
	if i := slices.IndexFunc(g.Start, func(path string) bool { return !isPath(path) }); i >= 0 {
		return fmt.Errorf("start takes paths, such as /admin, and not %q", g.Start[i])
	}
	g.skipped = nil
	for _, pattern := range g.Skip {
		mux, err := muxOf(pattern)
		if err != nil {
			return fmt.Errorf("cannot skip %q: %w", pattern, err)
		}
		g.skipped = append(g.skipped, mux)
	}
	if g.Login != nil && g.skips(&Request{Method: "GET", Path: g.Login.Page}) {
		return errors.New("the page of the login cannot be skipped")
	}
	return nil
}

func isPath(text string) bool {
	_, err := url.ParseRequestURI(text)
	return err == nil && strings.HasPrefix(text, "/") && !strings.HasPrefix(text, "//")
}

// muxOf refuses what would be taken for another thing than was meant, and so would skip nothing.
func muxOf(pattern string) (mux *http.ServeMux, err error) {
	words := strings.Fields(pattern)
	if len(words) == 0 || len(words) > 2 || !strings.HasPrefix(words[len(words)-1], "/") || len(words) == 2 && words[0] != strings.ToUpper(words[0]) {
		return nil, errors.New("it takes a path, perhaps after a method, as in POST /users/{id}")
	} else if strings.ContainsAny(pattern, "*?") || strings.Contains(pattern, "/:") {
		return nil, errors.New("write {name} for any segment, and end in / for all below a path")
	}
	defer func() {
		if problem := recover(); problem != nil {
			err = fmt.Errorf("%v", problem)
		}
	}()
	mux = http.NewServeMux()
	mux.Handle(pattern, http.NotFoundHandler())
	return mux, nil
}

func (g *Guide) skips(r *Request) bool {
	u, err := url.ParseRequestURI(r.Path)
	return err != nil || slices.ContainsFunc(g.skipped, func(mux *http.ServeMux) bool {
		bare := &url.URL{Path: "/" + strings.Trim(u.Path, "/")} // some routers take either
		_, pattern := mux.Handler(&http.Request{Method: r.Method, URL: u})
		_, other := mux.Handler(&http.Request{Method: r.Method, URL: bare})
		return pattern != "" || other != ""
	})
}

func (g *Guide) header(name string) string {
	for other, value := range g.Headers {
		if strings.EqualFold(name, other) {
			return value
		}
	}
	return ""
}

// given returns the value for an input, if there is one.
func (g *Guide) given(name string) (string, bool) {
	if value, ok := g.Inputs[name]; ok {
		return value, true
	}
	return g.Login.value(name)
}

// value returns that of a field of the login. Any password is that of the login, so that no form changes it.
func (l *Login) value(name string) (string, bool) {
	if l == nil {
		return "", false
	} else if value, ok := l.Fields[name]; ok {
		return value, true
	}
	for other, value := range l.Fields {
		if secret().MatchString(name) && secret().MatchString(other) {
			return value, true
		}
	}
	return "", false
}

// among returns the form that has the fields of the login, filled in, or nil.
func (l *Login) among(forms []*Request) *Request {
	for _, form := range forms {
		found := 0
		for i, f := range form.Fields {
			if value, ok := l.Fields[f.Name]; ok && f.In == Form {
				form.Fields[i].Value = Text(value)
				found++
			}
		}
		if found >= len(l.Fields) {
			return form
		}
	}
	return nil
}
