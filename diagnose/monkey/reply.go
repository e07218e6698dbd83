package monkey

import (
	"bytes"
	"cmp"
	"encoding/json"
	"iter"
	"maps"
	"net"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// This file finds what a reply leads to.

// document returns an empty one unless the reply is HTML.
func (t *transaction) document() *html.Node {
	if strings.Contains(t.header.Get("Content-Type"), "html") {
		if root, err := html.Parse(bytes.NewReader(t.body)); err == nil {
			return root
		}
	}
	return new(html.Node)
}

func attribute(n *html.Node, name string) string {
	if i := slices.IndexFunc(n.Attr, func(a html.Attribute) bool { return a.Key == name }); i >= 0 {
		return n.Attr[i].Val
	}
	return ""
}

func hasAttribute(n *html.Node, name string) bool {
	return slices.ContainsFunc(n.Attr, func(a html.Attribute) bool { return a.Key == name })
}

// tokens returns those against forged requests, from forms, and from where scripts look for them.
func (t *transaction) tokens() (found []Field) {
	lower := bytes.ToLower(t.body)
	if !bytes.Contains(lower, []byte("srf")) && !bytes.Contains(lower, []byte("token")) { // which spares most pages the parser
		return nil
	}
	for n := range t.document().Descendants() {
		if name := attribute(n, "name"); tokenName().MatchString(name) {
			found = append(found, Field{Name: name, Value: Text(cmp.Or(attribute(n, "value"), attribute(n, "content")))})
		}
		for _, a := range n.Attr {
			if tokenName().MatchString(a.Key) {
				found = append(found, Field{Name: a.Key, Value: Text(a.Val)})
			}
		}
	}
	return slices.DeleteFunc(found, func(f Field) bool { return f.Value == "" })
}

// link returns the request for a reference on a page, or nil if that leads away from the instance.
func (s *session) link(page *Request, reference string) *Request {
	base, err := url.Parse(s.servers[page.Server] + page.Path)
	if err != nil {
		return nil
	}
	to, err := base.Parse(strings.TrimSpace(reference))
	if err != nil || to.Scheme != "http" && to.Scheme != "https" {
		return nil
	}
	r := &Request{Server: s.serverAt(to, page.Server), Method: "GET", Path: cmp.Or(to.EscapedPath(), "/")}
	query := to.Query()
	for _, name := range slices.Sorted(maps.Keys(query)) {
		r.Fields = append(r.Fields, Field{Query, name, Text(query.Get(name))})
	}
	if r.Server == "" {
		return nil
	}
	return r
}

// serverAt returns the server of the instance that a URL means, or "". The program may still name the port that it has asked for.
func (s *session) serverAt(to *url.URL, current string) string {
	own, _, _ := strings.Cut(s.Guide.header("Host"), ":")
	if ip := net.ParseIP(to.Hostname()); !ip.IsLoopback() && to.Hostname() != "localhost" && (own == "" || to.Hostname() != own) {
		return ""
	}
	for name, address := range s.servers {
		if port := ":" + to.Port(); name == port || strings.HasSuffix(address, port) {
			return name
		}
	}
	if to.Port() == "" {
		return current
	}
	return ""
}

// links returns the requests that a reply offers.
func (s *session) links(page *Request, t *transaction) (found []*Request) {
	add := func(method, reference string) {
		if r := s.link(page, reference); r != nil && reference != "" {
			r.Method, found = method, append(found, r)
		}
	}
	add("GET", t.header.Get("Location"))
	for n := range t.document().Descendants() {
		if n.Data == "form" && n.Type == html.ElementNode {
			found = slices.Concat(found, s.forms(page, n, false), s.forms(page, n, true))
		}
		for _, a := range n.Attr {
			switch method, scripted := strings.CutPrefix(a.Key, "hx-"); {
			case a.Key == "href", a.Key == "src", strings.HasPrefix(a.Key, "data-") && strings.HasPrefix(a.Val, "/"):
				add("GET", a.Val)
			case scripted && slices.Contains([]string{"get", "post", "put", "patch", "delete"}, method):
				add(strings.ToUpper(method), a.Val)
			}
		}
	}
	for _, value := range t.values() {
		if strings.HasPrefix(value, "/") || strings.HasPrefix(value, "http") {
			add("GET", value)
		}
	}
	return found
}

// values yields the strings and the numbers of a reply in JSON, each with its name.
func (t *transaction) values() iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		if !strings.Contains(t.header.Get("Content-Type"), "json") {
			return
		}
		for leaf := range leaves(string(t.body)) {
			if number, ok := leaf.value.(json.Number); ok {
				leaf.value = number.String()
			}
			if text, ok := leaf.value.(string); ok && !yield(leaf.name(), text) {
				return
			}
		}
	}
}

// forms returns a request for each button of a form, with the fields that it needs filled in, or with all.
func (s *session) forms(page *Request, form *html.Node, all bool) (found []*Request) {
	var (
		fields  []Field
		buttons []*html.Node
	)
	for n := range form.Descendants() {
		name, kind := attribute(n, "name"), strings.ToLower(attribute(n, "type"))
		switch {
		case n.Type != html.ElementNode || hasAttribute(n, "disabled") || kind == "button" || kind == "reset":
		case n.Data == "button" || kind == "submit":
			buttons = append(buttons, n)
		case name == "" || !slices.Contains([]string{"input", "select", "textarea"}, n.Data):
		case kind == "checkbox" && !hasAttribute(n, "checked"): // the handler will ask for it
		case kind == "radio" && slices.ContainsFunc(fields, func(f Field) bool { return f.Name == name }):
			s.noteChoice(name, attribute(n, "value"))
		case kind == "file":
			fields = append(fields, Field{File, name, s.sample(name, kind)})
		default:
			fields = append(fields, Field{Form, name, s.fill(n, name, kind, all || hasAttribute(n, "required"))})
		}
	}
	if len(buttons) == 0 {
		buttons = append(buttons, new(html.Node))
	}
	for _, button := range buttons {
		r := s.link(page, cmp.Or(attribute(button, "formaction"), attribute(form, "action")))
		if r == nil {
			continue
		}
		if strings.EqualFold(cmp.Or(attribute(button, "formmethod"), attribute(form, "method")), "post") {
			r.Method, r.Multipart = "POST", attribute(form, "enctype") == "multipart/form-data"
		}
		r.Fields = append(r.Fields, fields...)
		if name := attribute(button, "name"); name != "" {
			r.Fields = append(r.Fields, Field{Form, name, Text(attribute(button, "value"))})
		}
		found = append(found, r)
	}
	return found
}

func (s *session) noteChoice(name, option string) {
	const most = 10
	if known := s.choices[name]; len(known) < most && !slices.Contains(known, option) {
		s.choices[name] = append(known, option)
	}
}

// fill returns the value of a control: the guide's, else its own, else one that suits it, if it needs one.
func (s *session) fill(control *html.Node, name, kind string, needed bool) Text {
	value := attribute(control, "value")
	for n := range control.Descendants() {
		switch {
		case control.Data == "textarea":
			value = n.Data
		case n.Data == "option" && n.Type == html.ElementNode:
			option := attribute(n, "value")
			if !hasAttribute(n, "value") && n.FirstChild != nil {
				option = strings.TrimSpace(n.FirstChild.Data)
			}
			s.noteChoice(name, option)
			if value == "" || hasAttribute(n, "selected") {
				value = option
			}
		}
	}
	if kind == "checkbox" || kind == "radio" {
		value = cmp.Or(value, "on")
	}
	if _, given := s.Guide.Inputs[name]; kind == "hidden" || !given && (value != "" || !needed) {
		return Text(value)
	}
	return s.sample(name, kind)
}
