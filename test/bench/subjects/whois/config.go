// Package whois answers questions about a registry of domains. It is a subject of the localization
// study: whois.json says what can be asked, all SQL is assembled from that, and one line sends it.
package whois

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// A Config says which objects there are, and how to find them.
type Config struct {
	Limit   int // rows in an answer
	Objects map[string]*Object
}

// An Object is a kind of record.
type Object struct {
	From    string
	Fields  []Field
	Filters map[string]string // conditions, by name
	Orders  map[string]string
	Key     string // the filter for a bare word
	Order   string // the default
}

// A Field is a line of a record.
type Field struct {
	Label   string
	Column  string
	Brief   bool // it is shown in a list too
	Private bool
}

// ReadConfig reads JSON.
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
