//go:build ignore

// This file is added to database/sql.

package sql

// rtsearch_driver returns a value whose type is declared in the package of db's driver.
// Unlike DB.Driver, it calls no method of the connector, which may be the program's own code.
func rtsearch_driver(db *DB) any {
	if c, ok := db.connector.(dsnConnector); ok {
		return c.driver
	}
	return db.connector
}
