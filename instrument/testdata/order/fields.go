package main

import "database/sql"

// This file has what the cases about fields need.

// A changer alters g while it is being decoded.
type changer struct {
	Change func() int
	Name   string
}

func (c *changer) UnmarshalJSON([]byte) error {
	c.Change()
	return nil
}

// named makes a value escape.
var named sql.NamedArg

func encode(data []byte, _ error) string { return string(data) }
