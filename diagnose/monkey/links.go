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

	"github.com/rtsearch/rtsearch/diagnose/monkey/internal/jsontree"
)

// This file finds the links, the values and the CSRF tokens in a reply.

// offeredRequests returns the requests that the reply t to page leads to, and that stay on the instance:
// a redirect, the forms and links of HTML, and the paths and URLs in JSON.
func (s *session) offeredRequests(page *Request, t *transaction) []*Request {
	var offered []*Request
	add := func(method, reference string) {
		if reference == "" {
			return
		}
		if r := s.resolveLink(page, reference); r != nil {
			r.Method = method
			offered = append(offered, r)
		}
	}
	add("GET", t.header.Get("Location"))
	for node := range t.htmlDocument().Descendants() {
		if isElement(node, "form") {
			offered = append(offered, s.formRequests(page, node, fillRequired)...)
			offered = append(offered, s.formRequests(page, node, fillAll)...)
		}
		for _, attr := range node.Attr {
			if method := linkMethod(attr); method != "" {
				add(method, attr.Val)
			}
		}
	}
	for _, value := range t.jsonValues() {
		if strings.HasPrefix(value, "/") || strings.HasPrefix(value, "http") {
			add("GET", value)
		}
	}
	return offered
}

// linkMethod returns the method with which a browser or a script would request the value of an attribute,
// or "" if the value is not a link.
func linkMethod(attr html.Attribute) string {
	switch attr.Key {
	case "href", "src":
		return "GET"
	case "hx-get", "hx-post", "hx-put", "hx-patch", "hx-delete": // htmx
		return strings.ToUpper(strings.TrimPrefix(attr.Key, "hx-"))
	}
	if strings.HasPrefix(attr.Key, "data-") && strings.HasPrefix(attr.Val, "/") {
		return "GET"
	}
	return ""
}

// resolveLink returns the GET request for a URL on a page, or nil if the URL leads away from the instance.
func (s *session) resolveLink(page *Request, reference string) *Request {
	base, err := url.Parse(s.instance.serverURLs[page.Server] + page.Path)
	if err != nil {
		return nil
	}
	target, err := base.Parse(strings.TrimSpace(reference))
	if err != nil || target.Scheme != "http" && target.Scheme != "https" {
		return nil
	}
	server := s.serverOf(target, page.Server)
	if server == "" {
		return nil
	}
	r := &Request{Server: server, Method: "GET", Path: cmp.Or(target.EscapedPath(), "/")}
	query := target.Query()
	for _, name := range slices.Sorted(maps.Keys(query)) {
		r.Fields = append(r.Fields, Field{In: inQuery, Name: name, Value: FieldValue(query.Get(name))})
	}
	return r
}

// serverOf returns the name of the instance's server that a URL refers to, or "" if the URL leads elsewhere.
// The URL may have the server's real port, or the port that the program has asked for.
// With no port, it refers to the server of the current page.
func (s *session) serverOf(target *url.URL, current string) string {
	host := target.Hostname()
	guideHost, _, _ := strings.Cut(s.guide().header("Host"), ":")
	isOwnHost := net.ParseIP(host).IsLoopback() || host == "localhost" || guideHost != "" && host == guideHost
	if !isOwnHost {
		return ""
	}
	port := ":" + target.Port()
	for name, serverURL := range s.instance.serverURLs {
		if name == port || strings.HasSuffix(serverURL, port) {
			return name
		}
	}
	if target.Port() == "" {
		return current
	}
	return ""
}

// jsonValues yields the member name and the text of each string and number in the reply, if the reply is JSON.
func (t *transaction) jsonValues() iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		if !strings.Contains(t.header.Get("Content-Type"), "json") {
			return
		}
		for leaf := range jsontree.Leaves(string(t.body)) {
			var text string
			switch value := leaf.Value.(type) {
			case string:
				text = value
			case json.Number:
				text = value.String()
			default:
				continue
			}
			if !yield(leaf.Name(), text) {
				return
			}
		}
	}
}

// csrfTokens returns the names and values of the CSRF tokens in the reply. It finds them in form fields,
// and where scripts look for them: in <meta> elements, and in attributes such as data-csrf-token.
func (t *transaction) csrfTokens() []Field {
	// Each name that isCSRFName accepts has one of these words, so most pages need not be parsed.
	lower := bytes.ToLower(t.body)
	if !bytes.Contains(lower, []byte("srf")) && !bytes.Contains(lower, []byte("token")) {
		return nil
	}
	var tokens []Field
	add := func(name, value string) {
		if value != "" && isCSRFName(name) {
			tokens = append(tokens, Field{Name: name, Value: FieldValue(value)})
		}
	}
	for node := range t.htmlDocument().Descendants() {
		add(attribute(node, "name"), cmp.Or(attribute(node, "value"), attribute(node, "content")))
		for _, attr := range node.Attr {
			add(attr.Key, attr.Val)
		}
	}
	return tokens
}

// htmlDocument parses the reply. It returns an empty document if the reply is not HTML.
func (t *transaction) htmlDocument() *html.Node {
	if strings.Contains(t.header.Get("Content-Type"), "html") {
		if root, err := html.Parse(bytes.NewReader(t.body)); err == nil {
			return root
		}
	}
	return new(html.Node)
}

// isElement reports whether a node is an element with one of the given tags.
func isElement(node *html.Node, tags ...string) bool {
	return node.Type == html.ElementNode && slices.Contains(tags, node.Data)
}

// attribute returns the value of a node's attribute, or "" if the node lacks the attribute.
func attribute(node *html.Node, name string) string {
	for _, attr := range node.Attr {
		if attr.Key == name {
			return attr.Val
		}
	}
	return ""
}

func hasAttribute(node *html.Node, name string) bool {
	return slices.ContainsFunc(node.Attr, func(attr html.Attribute) bool { return attr.Key == name })
}
