// Package whois answers requests about a registry of domains. It is a subject of the section
// "study" of test/bench, and stands for programs in which many SQL commands share one line:
// it assembles all its SQL from a configuration, and sends it all from Server.fetch.
//
// config.go reads the configuration, request.go turns a request into SQL, and server.go runs
// the SQL and formats the answer.
//
// The study picks mutants by a hash of the code that they change. So any edit outside the
// comments and tests, even a rename, changes its sample and the figures in docs/figures.md.
package whois

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// A Config says which kinds of record clients can ask for, and how to query the database for them.
type Config struct {
	Limit   int                // the most records that an answer may have
	Objects map[string]*Object // by the name that requests use
}

// An Object is a kind of record, such as a domain.
type Object struct {
	From    string // the SQL after FROM
	Fields  []Field
	Filters map[string]string // SQL conditions with one parameter each, by name
	Orders  map[string]string // the SQL after ORDER BY, by name
	Key     string            // the name of the filter for a word that has no "FILTER="
	Order   string            // the name of the default order
}

// A Field is one value of a record.
type Field struct {
	Label   string // the name that answers show
	Column  string // the SQL expression that selects the value
	Brief   bool   // whether lists show the field, as well as detailed answers
	Private bool   // whether only clients that have logged in see the field
}

// ReadConfig reads a configuration in JSON, and validates it.
func ReadConfig(r io.Reader) (*Config, error) {
	decoder := json.NewDecoder(r)
	decoder.DisallowUnknownFields()
	config := &Config{Limit: 20}
	if err := decoder.Decode(config); err != nil {
		return nil, fmt.Errorf("cannot read the configuration: %w", err)
	}
	if config.Limit < 1 {
		return nil, errors.New("the limit must be positive")
	}
	if len(config.Objects) == 0 {
		return nil, errors.New("there are no objects")
	}
	for name, object := range config.Objects {
		if err := object.check(); err != nil {
			return nil, fmt.Errorf("object %s: %w", name, err)
		}
	}
	return config, nil
}

// check returns an error if the object is incomplete or inconsistent.
func (o *Object) check() error {
	if o.From == "" {
		return errors.New("it has no table")
	}
	if !slices.ContainsFunc(o.Fields, func(f Field) bool { return f.Brief }) {
		return errors.New("it has no brief field")
	}
	if o.Filters[o.Key] == "" {
		return fmt.Errorf("its key %q is no filter", o.Key)
	}
	if o.Orders[o.Order] == "" {
		return fmt.Errorf("it has no order %q", o.Order)
	}
	for name, condition := range o.Filters {
		if strings.Count(condition, "?") != 1 {
			return fmt.Errorf("filter %s needs one parameter", name)
		}
	}
	return nil
}
