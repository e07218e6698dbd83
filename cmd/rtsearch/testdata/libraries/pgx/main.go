// Pgx gets rows and errors that hold "fig 42" from the server at DATABASE_URL. See libraries_test.go for the comments.
package main

import (
	"context"
	"database/sql"
	"log"
	"os"

	pgx4 "github.com/jackc/pgx/v4"
	"github.com/jackc/pgx/v5"
	_ "github.com/jackc/pgx/v5/stdlib"
)

const (
	row     = "SELECT 'fig ' || 42 AS name"
	failure = "SELECT ('fig ' || 42)::int"
)

func main() {
	ctx, url := context.Background(), os.Getenv("DATABASE_URL")
	conn, err := pgx.Connect(ctx, url)
	if err != nil {
		log.Fatal(err)
	}
	var name discard
	conn.QueryRow(ctx, row).Scan(&name) // want Scan
	rows, _ := conn.Query(ctx, row)
	pgx.CollectRows(rows, pgx.RowToStructByName[struct{ Name discard }]) // want CollectRows
	rows, _ = conn.Query(ctx, row)
	pgx.CollectRows(rows, pgx.RowToMap) // want CollectRows
	conn.Exec(ctx, failure)             // want Exec

	old, _ := pgx4.Connect(ctx, url)
	old.QueryRow(ctx, row).Scan(&name) // want Scan
	old.Exec(ctx, failure)             // want Exec

	db, _ := sql.Open("pgx", url)
	db.QueryRow(row).Scan(&name) // want Scan
}

// A discard scans a column, and keeps nothing that a probe could see.
type discard struct{}

func (*discard) Scan(any) error { return nil }
