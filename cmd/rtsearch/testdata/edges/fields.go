package main

import (
	"context"
	"database/sql"
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"text/template"
)

type user struct {
	Name    string
	Tags    []string
	Labels  map[string]any
	Manager *user
	secret  string
}

func (user) String() string { panic("a method of the program was called") }

type request struct {
	User *user
	Blob []byte
}

func decodeInto(r io.Reader, v any) error {
	return json.NewDecoder(r).Decode(v) // want +v.Tags[1]
}

func decoded() {
	var req request
	if err := json.NewDecoder(escaped(`{"User": {"Name": "# 50"}}`)).Decode(&req); err != nil { // want +req.User.Name
		panic(err)
	}
	use(req.User.Name) // want req.User.Name

	decodeInto(escaped(`{"Tags": ["a", "# 51"]}`), new(user))

	var anything any
	json.NewDecoder(escaped(`{"a\"": [1, {"b": "# 52"}]}`)).Decode(&anything) // want +anything["a\""][1]["b"]
	var name string
	for json.NewDecoder(escaped(`"# 53"`)).Decode(&name) != nil { // want +name
	}
	byNumber := make(map[int]string)
	json.NewDecoder(escaped(`{"-7": "# 54"}`)).Decode(&byNumber) // want +byNumber[-7]
	req = request{}
	json.NewDecoder(escaped(`{"Blob": "ZmlnIDU1"}`)).Decode(&req) // want +req.Blob

	values, _ := url.ParseQuery("q=%66ig+56") // want +net/url.ParseQuery; +values["q"][0]
	use(values)
	rows := csv.NewReader(strings.NewReader(strings.Replace("a,#", "#", fig(57), 1))) // want fig(57); strings.Replace("a,#", "#", fig(57), 1)
	row, _ := rows.Read()                                                             // want row[1]
	use(row)
}

func encoded() {
	out := json.NewEncoder(io.Discard)
	u := user{Manager: &user{Name: "fig 60"}} // want +"fig 60"
	out.Encode(u)                             // want u.Manager.Name; encoding/json.(*Encoder).Encode
	out.Encode(&u)                            // want u.Manager.Name; encoding/json.(*Encoder).Encode
	out.Encode(map[string]any{"user": u})     // want u.Manager.Name; encoding/json.(*Encoder).Encode
	defer out.Encode([]*user{u.Manager})      // want u.Manager.Name; encoding/json.(*Encoder).Encode

	labels := make(map[string]any)
	for i := range 200 {
		labels[strings.Repeat("x", i)] = i
	}
	labels["home"] = "fig 61"                                                           // want +"fig 61"
	template.Must(template.New("").Parse("")).Execute(io.Discard, user{Labels: labels}) // want labels["home"]
}

// A session is no data: it hides a field, and holds a function.
type session struct {
	Name  string
	close func()
}

// objects has values that hold the text, but do not show it to a library.
func objects() {
	out := xml.NewEncoder(io.Discard)
	hidden := user{secret: "fig 70"} // want +"fig 70"
	out.Encode(hidden)
	var s any = &session{Name: "fig 71"}  // want +"fig 71"
	json.NewEncoder(io.Discard).Encode(s) // want encoding/json.(*Encoder).Encode

	r := &http.Request{Host: "fig 72", URL: new(url.URL)} // want +"fig 72"
	r.Cookies()
	http.NotFoundHandler().ServeHTTP(discard{}, r)
	list := []user{{Name: "fig 73"}} // want +"fig 73"
	slices.Reverse(list)
	use(context.WithValue(context.Background(), 0, list))
}

type discard struct{}

func (discard) Header() http.Header         { return make(http.Header) }
func (discard) Write(p []byte) (int, error) { return len(p), nil }
func (discard) WriteHeader(int)             {}

// limits has a cycle, and texts just within and beyond the depth and the number of values that a probe reads.
func limits() {
	out := json.NewEncoder(io.Discard)
	loop := new(user)
	loop.Manager = loop
	out.Encode(loop)
	pair := &[2]any{nil, "fig 82"} // want +"fig 82"
	pair[0] = pair
	sql.Named("", pair) // want pair[1]

	deep := &user{Name: "fig 80"} // want +"fig 80"
	for range 7 {
		deep = &user{Manager: deep}
	}
	out.Encode(deep) // want deep.Manager.Manager.Manager.Manager.Manager.Manager.Manager.Name; encoding/json.(*Encoder).Encode
	deep = &user{Manager: deep}
	out.Encode(deep) // want encoding/json.(*Encoder).Encode

	long := make([]string, 2000)
	long[1500] = "fig 81"  // want +"fig 81"
	out.Encode(long)       // want encoding/json.(*Encoder).Encode
	out.Encode(long[600:]) // want long[600:][900]; encoding/json.(*Encoder).Encode
}

// These types have the shape that protoc gives to messages.
type (
	note struct {
		state func()
		Body  isBody `protobuf_oneof:"body"`
	}
	isBody   interface{ isBody() }
	textBody struct{ Text string }
	linkBody struct{ URL string }
)

func (*note) ProtoMessage() {}
func (*textBody) isBody()   {}
func (*linkBody) isBody()   {}

type server struct{ stored *note }

func (s server) Swap(_ context.Context, in *note) (*note, error) { // want in.Body.Text
	return s.stored, nil // want s.stored.Body.Text
}

func handlers() {
	s := server{&note{Body: &textBody{"fig 90"}}}                  // want +"fig 90"
	s.Swap(context.Background(), &note{Body: &textBody{"fig 91"}}) // want +"fig 91"

	// No code converts a *linkBody to an isBody, so the runtime makes that itab, as it does for a decoder.
	var body any = &linkBody{"fig 92"} // want +"fig 92"
	link := &note{Body: body.(isBody)}
	sql.Named("", link) // want link.Body.URL
}
