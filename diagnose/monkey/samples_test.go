package monkey

import (
	"slices"
	"testing"
)

func TestSampleFitsTheInput(t *testing.T) {
	guide := mustReadGuide(t, "{inputs: {size: huge}, login: {page: /login, fields: {user: ann, password: secret}}}")
	for _, test := range []struct {
		name, inputType string
		want            FieldValue
	}{
		{"size", "", "huge"},
		{"user", "", "ann"},
		{"new_password", "", "secret"},
		{"contact", "email", "monkey@example.invalid"},
		{"feed_url", "", "http://example.invalid/"},
		{"count", "number", "1"},
	} {
		if got := guide.sample(test.name, test.inputType); got != test.want {
			t.Errorf("%s of type %q: got %q, want %q", test.name, test.inputType, got, test.want)
		}
	}
}

func TestMissingInputsAreAddedOnce(t *testing.T) {
	var guide Guide
	lookups := []lookup{
		{in: inQueryOrForm, name: "page"},
		{in: inHeader, name: "X-CSRF-Token"},
		{in: inHeader, name: "Accept"},
		{in: inCookie, name: "theme"},
		{in: inJSONBody, name: `{"count":1,"email":""}`},
	}
	fuller := guide.addMissingInputs(&Request{Method: "POST", Path: "/"}, lookups)
	wantFields := []Field{{inQuery, "page", "1"}, {inForm, "page", "1"}, {inHeader, "X-CSRF-Token", "1"}}
	if !slices.Equal(fuller.Fields, wantFields) {
		t.Errorf("got the fields %q, want %q", fuller.Fields, wantFields)
	}
	if want := `{"count":1,"email":"monkey@example.invalid"}`; fuller.JSON != want {
		t.Errorf("got the body %s, want %s", fuller.JSON, want)
	}
	if again := guide.addMissingInputs(fuller, lookups); again != nil {
		t.Errorf("a complete request has become %+v", again)
	}
}

func TestMinimalJSONKeepsIDsAndTheGuidesInputs(t *testing.T) {
	guide := Guide{Inputs: map[string]string{"size": "huge"}}
	for document, want := range map[string]string{
		`{"note":"1","size":"huge","user_id":1}`: `{"size":"huge","user_id":1}`,
		`{"id":1}`:                               "",
		`{"note":"1"}`:                           "",
		`[1]`:                                    "",
	} {
		if got := guide.minimalJSON(document); got != want {
			t.Errorf("%s: got %q, want %q", document, got, want)
		}
	}
}
