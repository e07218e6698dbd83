package monkey

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// This file fills in and submits HTML forms. A control is an <input>, a <select> or a <textarea>.

// A fillMode says which of a form's empty controls get a sample value. A monkey submits each form in both
// modes, because a sample may be invalid, and because a control may be needed without being marked as required.
type fillMode int

const (
	fillRequired fillMode = iota
	fillAll
)

// formRequests returns a request for each submit button of a form on page, or one request if the form has
// no button. It leaves out the requests that would lead away from the instance.
func (s *session) formRequests(page *Request, form *html.Node, mode fillMode) []*Request {
	fields, buttons := s.readForm(form, mode)
	if len(buttons) == 0 {
		buttons = append(buttons, new(html.Node))
	}
	var requests []*Request
	for _, button := range buttons {
		r := s.resolveLink(page, cmp.Or(attribute(button, "formaction"), attribute(form, "action")))
		if r == nil {
			continue
		}
		method := cmp.Or(attribute(button, "formmethod"), attribute(form, "method"))
		if strings.EqualFold(method, "post") {
			r.Method = "POST"
			r.Multipart = attribute(form, "enctype") == "multipart/form-data"
		}
		r.Fields = append(r.Fields, fields...)
		if name := attribute(button, "name"); name != "" {
			r.Fields = append(r.Fields, Field{In: inForm, Name: name, Value: FieldValue(attribute(button, "value"))})
		}
		requests = append(requests, r)
	}
	return requests
}

// readForm returns the fields that a form's controls submit, and the form's submit buttons.
func (s *session) readForm(form *html.Node, mode fillMode) (fields []Field, buttons []*html.Node) {
	for node := range form.Descendants() {
		name := attribute(node, "name")
		inputType := strings.ToLower(attribute(node, "type"))
		switch {
		case node.Type != html.ElementNode || hasAttribute(node, "disabled") || inputType == "button" || inputType == "reset":
			// The node submits nothing.
		case node.Data == "button" || inputType == "submit":
			buttons = append(buttons, node)
		case name == "" || !isElement(node, "input", "select", "textarea"):
			// The node is not a named control.
		case inputType == "checkbox" && !hasAttribute(node, "checked"):
			// The field is added later, if the handler looks for it.
		case inputType == "radio" && slices.ContainsFunc(fields, func(f Field) bool { return f.Name == name }):
			s.recordOption(name, attribute(node, "value")) // the group's first button has given the field
		case inputType == "file":
			fields = append(fields, Field{In: inFile, Name: name, Value: s.guide().sample(name, inputType)})
		default:
			fields = append(fields, Field{In: inForm, Name: name, Value: s.controlValue(node, name, inputType, mode)})
		}
	}
	return fields, buttons
}

// controlValue returns the value to submit for a control. A hidden control keeps its value. Any other gets the
// guide's input, or else keeps its value, or else gets a sample if the mode asks for that.
func (s *session) controlValue(control *html.Node, name, inputType string, mode fillMode) FieldValue {
	value := s.initialValue(control, name)
	if inputType == "checkbox" || inputType == "radio" {
		value = cmp.Or(value, "on")
	}
	_, inGuide := s.guide().Inputs[name]
	needsSample := value == "" && (mode == fillAll || hasAttribute(control, "required"))
	if inputType != "hidden" && (inGuide || needsSample) {
		return s.guide().sample(name, inputType)
	}
	return FieldValue(value)
}

// initialValue returns the value that the page gives a control. For a <select>, that is the selected option,
// or else the first option that is not empty. initialValue also records all the options.
func (s *session) initialValue(control *html.Node, name string) string {
	value := attribute(control, "value")
	for node := range control.Descendants() {
		switch {
		case control.Data == "textarea":
			value = node.Data
		case isElement(node, "option"):
			option := attribute(node, "value")
			if !hasAttribute(node, "value") && node.FirstChild != nil {
				option = strings.TrimSpace(node.FirstChild.Data)
			}
			s.recordOption(name, option)
			if value == "" || hasAttribute(node, "selected") {
				value = option
			}
		}
	}
	return value
}

// maxOptions is how many options are kept for one field's name.
const maxOptions = 10

// recordOption records a value that a form offers for the named field, for the input inducer to try.
func (s *session) recordOption(name, option string) {
	if known := s.options[name]; len(known) < maxOptions && !slices.Contains(known, option) {
		s.options[name] = append(known, option)
	}
}
