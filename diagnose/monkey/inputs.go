package monkey

import (
	"encoding/json"
	"fmt"
	"iter"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/internal/lazy"
)

// samples has a value for each type of a control. A name that ends in one gets it too.
var samples = []struct{ kind, value string }{
	{"email", "monkey@example.invalid"},
	{"url", "http://example.invalid/"},
	{"datetime-local", "2024-01-02T03:04"},
	{"date", "2024-01-02"},
	{"time", "03:04"},
	{"color", "#336699"},
	{"password", "Monkey-2024!"},
}

var secret = lazy.Regexp(`(?i)passw|confirmation`)

// sample returns a value that an input is likely to take. Most take "1": it is a word, a number and a truth.
func (c *campaign) sample(name, kind string) Text {
	if value, ok := c.Guide.given(name); ok {
		return Text(value)
	}
	if secret().MatchString(name) {
		kind = "password"
	}
	for _, s := range samples {
		if kind == s.kind || strings.HasSuffix(strings.ToLower(name), s.kind) {
			return Text(s.value)
		}
	}
	return "1"
}

// A text is a value, and what to call it.
type text struct{ name, value string }

// invalid has those that handlers least expect.
var invalid = []text{
	{"empty", ""},
	{"a space", " "},
	{"zero", "0"},
	{"negative", "-1"},
	{"large", "1000000"},
	{"the largest integer", "9223372036854775807"},
	{"too large", "99999999999999999999"},
	{"a fraction", "0.5"},
	{"NaN", "NaN"},
	{"a letter", "x"},
	{"long", strings.Repeat("x", 1025)},
	{"punctuation", `%'"([{<*\`},
	{"separators", ",:;-./=@"},
	{"not ASCII", "é世😀"},
	{"not UTF-8", "\xff\xfe"},
}

// spoil yields copies of a request, each with one invalid input.
func (m *monkey) spoil(e *endpoint) iter.Seq[*Request] {
	return func(yield func(*Request) bool) {
		r, more := e.request, true
		add := func(input, how string, change func(*Request)) {
			other := r.with(&Fault{Kind: InvalidInput, Detail: input + " is " + how, input: input})
			change(other)
			more = more && yield(other)
		}
		for _, f := range m.inputsOf(e) {
			input := fmt.Sprintf("%s %q", f.In, f.Name)
			remove := func(r *Request) {
				r.Fields = slices.DeleteFunc(r.Fields, func(g Field) bool { return g.In == f.In && g.Name == f.Name })
			}
			if r.has(f.Name, f.In) {
				add(input, "missing", remove)
			}
			texts := slices.Clone(invalid)
			for _, option := range m.choices[f.Name] {
				texts = append(texts, text{fmt.Sprintf("its option %q", option), option})
			}
			for _, text := range texts {
				add(input, text.name, func(r *Request) {
					remove(r)
					r.Fields = append(r.Fields, Field{f.In, f.Name, Text(text.value)})
				})
			}
		}
		segments := strings.Split(r.Path, "/")
		for i, name := range e.route.wildcards(r.Path) {
			for _, text := range invalid {
				add(fmt.Sprintf("path %q", name), text.name, func(r *Request) {
					r.Path = strings.Join(slices.Replace(slices.Clone(segments), i, i+1, url.PathEscape(text.value)), "/")
				})
			}
		}
		if r.JSON != "" {
			m.spoilJSON(r.JSON, func(input, how, body string) { add(input, how, func(r *Request) { r.JSON = body }) })
		}
	}
}

// inputsOf returns the fields of a request, and the headers and cookies that it could have.
// Those that a middleware reads are spoilt for one route alone.
func (m *monkey) inputsOf(e *endpoint) []Field {
	fields := slices.Clone(e.request.Fields)
	for _, k := range e.keys {
		f := Field{In: Part(k.part), Name: k.name}
		if k.early && !m.first("key", k.site, k.part, k.name) {
			fields = slices.DeleteFunc(fields, func(g Field) bool { return g.Name == k.name })
		} else if (f.In == Header || f.In == Cookie) && isToken(k.name) && !slices.Contains(fields, f) && !e.request.has(f.Name, f.In) {
			fields = append(fields, f)
		}
	}
	return slices.DeleteFunc(fields, func(f Field) bool { return m.isSpared(f.Name) })
}

// isSpared reports whether a change of an input would only lock the monkey out.
func (c *campaign) isSpared(name string) bool {
	_, logsIn := c.Guide.Login.value(name)
	return logsIn || tokenName().MatchString(name)
}

// isToken reports whether a text can name a header.
func isToken(name string) bool {
	return name != "" && !strings.ContainsFunc(name, func(r rune) bool { return r <= ' ' || r > '~' || strings.ContainsRune(`"(),/:;<=>?@[\]{}`, r) })
}

func (m *monkey) spoilJSON(body string, add func(input, how, body string)) {
	for _, whole := range []string{"null", "{}", "[]", "{"} {
		add("the body", whole, whole)
	}
	for leaf := range leaves(body) {
		if len(leaf.path) == 0 || m.isSpared(leaf.name()) {
			continue
		}
		for depth := range leaf.path {
			if path := leaf.path[:depth+1]; m.first("member", body, path) {
				add(fmt.Sprintf("member %q", pathName(path)), "null", encode(replace(decode(body), path, nil)))
				if depth < len(leaf.path)-1 {
					add(fmt.Sprintf("member %q", pathName(path)), "an empty list", encode(replace(decode(body), path, []any{})))
				}
			}
		}
		for _, text := range invalid {
			var value any = text.value
			if _, isNumber := leaf.value.(json.Number); isNumber && json.Valid([]byte(text.value)) {
				value = json.Number(text.value)
			} else if _, isText := leaf.value.(string); !isText {
				continue
			}
			add(fmt.Sprintf("member %q", pathName(leaf.path)), text.name, encode(replace(decode(body), leaf.path, value)))
		}
	}
}

// thinJSON keeps the members of an object that the guide gives, and its ids. It returns "" unless that makes a difference.
func (c *campaign) thinJSON(body string) string {
	object, _ := decode(body).(map[string]any)
	all := len(object)
	maps.DeleteFunc(object, func(name string, _ any) bool {
		_, given := c.Guide.given(name)
		return !given && !strings.HasSuffix(plain(name), "id")
	})
	if len(object) == all || len(object) == 0 {
		return ""
	}
	return encode(object)
}

// fillJSON gives the empty strings of a sample their values.
func (c *campaign) fillJSON(sample string) string {
	filled := decode(sample)
	for leaf := range leaves(sample) {
		value, given := c.Guide.given(leaf.name())
		if _, isText := leaf.value.(string); given && !isText && json.Valid([]byte(value)) {
			filled = replace(filled, leaf.path, json.RawMessage(value))
		} else if given && isText || leaf.value == "" {
			filled = replace(filled, leaf.path, string(c.sample(leaf.name(), "")))
		}
	}
	return encode(filled)
}
