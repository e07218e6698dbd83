//go:build ignore

// This file is added to database/sql and to pgx, in a build for rtsearch monkey.

package sql

import rtsearch_fault "runtime.rtsearch/agent/fault"

const rtsearch_errDatabase = rtsearch_fault.Error("the database has failed")

// rtsearch_databaseError returns the error for a result of fault.AtCall, or nil
// if the call is to go on. errNoRows is the package's error for an empty result.
func rtsearch_databaseError(kind rtsearch_fault.Kind, errNoRows error) error {
	switch kind {
	case "":
		return nil
	case rtsearch_fault.NoRows:
		return errNoRows
	}
	return rtsearch_errDatabase
}
