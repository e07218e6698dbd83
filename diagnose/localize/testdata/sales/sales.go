// Package sales is the example of the paper "Localizing SQL Faults in Database Applications".
package sales

import (
	"database/sql"
	_ "embed"
	"encoding/json"
	"fmt"
	"io"
)

//go:embed users.json
var users []byte

var conf = func() (byType map[string]struct{ Attributes, Where string }) {
	if err := json.Unmarshal(users, &byType); err != nil {
		panic(err)
	}
	return byType
}()

// PrintProductsSold lists what a merchant has sold, or a customer has bought.
func PrintProductsSold(w io.Writer, db *sql.DB, userType string, userID int) error {
	attributes := conf[userType].Attributes
	whereClause := conf[userType].Where
	query := "SELECT " + attributes + " FROM sale WHERE " + whereClause
	rows, err := db.Query(query, userID) // the query
	if err != nil {
		return err
	}
	return printRows(w, rows)
}

func printRows(w io.Writer, rows *sql.Rows) error {
	defer rows.Close()
	for rows.Next() {
		var product string
		var price float64
		if err := rows.Scan(&product, &price); err != nil {
			return err
		}
		fmt.Fprintf(w, "%s %.2f;", product, price)
	}
	return rows.Err()
}
