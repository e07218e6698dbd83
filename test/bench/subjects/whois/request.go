package whois

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// A request is a parsed line from a client. The syntax is:
//
//	[-c] [-j] [-n ROWS] [-s ORDER] OBJECT [KEY | FILTER=VALUE...]
type request struct {
	object      *Object
	terms       []term
	order       string // a key of object.Orders
	limit       int    // the most records to return
	count, json bool   // the flags -c and -j
	detailed    bool   // whether the request gives a KEY, and so gets more than the brief fields
}

// A term is one condition of a request: the name of a filter, and the value of its parameter.
type term struct{ filter, value string }

// parse parses a request, and checks it against the configuration.
func (c *Config) parse(line string) (*request, error) {
	r := &request{limit: c.Limit}
	words, err := r.takeFlags(strings.Fields(line))
	if err != nil {
		return nil, err
	}
	if len(words) == 0 {
		return nil, errors.New("name an object")
	}
	r.limit = min(r.limit, c.Limit)
	if r.object = c.Objects[strings.ToLower(words[0])]; r.object == nil {
		return nil, fmt.Errorf("there is no object %q", words[0])
	}
	if r.order == "" {
		r.order = r.object.Order
	}
	if r.object.Orders[r.order] == "" {
		return nil, fmt.Errorf("cannot sort by %q", r.order)
	}
	for _, word := range words[1:] {
		filter, value, named := strings.Cut(word, "=")
		if !named {
			filter, value = r.object.Key, word
			r.detailed = true
		}
		if r.object.Filters[filter] == "" {
			return nil, fmt.Errorf("there is no filter %q", filter)
		}
		r.terms = append(r.terms, term{filter, strings.ReplaceAll(value, "*", "%")})
	}
	return r, nil
}

// takeFlags applies the flags at the start of words to r, and returns the remaining words.
func (r *request) takeFlags(words []string) (rest []string, err error) {
	for len(words) > 0 && strings.HasPrefix(words[0], "-") {
		flag := words[0]
		words = words[1:]
		switch {
		case flag == "-c":
			r.count = true
		case flag == "-j":
			r.json = true
		case flag != "-n" && flag != "-s":
			return nil, fmt.Errorf("there is no flag %s", flag)
		case len(words) == 0:
			return nil, fmt.Errorf("%s needs a value", flag)
		case flag == "-s":
			r.order, words = words[0], words[1:]
		default:
			if r.limit, err = strconv.Atoi(words[0]); err != nil || r.limit < 1 {
				return nil, errors.New("-n needs a positive number")
			}
			words = words[1:]
		}
	}
	return words, nil
}

// fields returns the fields that the answer shows. A trusted client is one that has logged in.
func (r *request) fields(trusted bool) []Field {
	if r.count {
		return []Field{{Label: "count", Column: "count(*)"}}
	}
	var shown []Field
	for _, f := range r.object.Fields {
		if (f.Brief || r.detailed) && (trusted || !f.Private) {
			shown = append(shown, f)
		}
	}
	return shown
}

// sql returns the SQL command that selects the given fields, and the values of its parameters.
func (r *request) sql(fields []Field) (text string, args []any) {
	var columns, conditions []string
	for _, f := range fields {
		columns = append(columns, f.Column)
	}
	for _, t := range r.terms {
		conditions = append(conditions, r.object.Filters[t.filter])
		args = append(args, t.value)
	}
	parts := []string{"SELECT", strings.Join(columns, ", "), "FROM", r.object.From}
	if len(conditions) > 0 {
		parts = append(parts, "WHERE", strings.Join(conditions, " AND "))
	}
	if !r.count {
		parts = append(parts, "ORDER", "BY", r.object.Orders[r.order], "LIMIT", strconv.Itoa(r.limit))
	}
	return strings.Join(parts, " "), args
}
