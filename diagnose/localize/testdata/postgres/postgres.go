// Package postgres asks for sales in each way that there is. All ways send the same fault.
package postgres

import (
	"context"
	"database/sql"
	"os"

	pgx4 "github.com/jackc/pgx/v4"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"gorm.io/driver/postgres"
	"gorm.io/gorm"
)

var (
	ctx = context.Background()
	url = os.Getenv("DATABASE_URL")

	conditions = map[string]string{"merchant": "merchant_id >= ", "customer": "customer_id = "}
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func query(user string) string {
	return "-- how many\nSELECT count(*)\n\tFROM sale WHERE " + conditions[user] + "$1"
}

// Ways count the sales of a user.
var Ways = map[string]func(user string, id int) int{
	"sql": func(user string, id int) (n int) {
		db := must(sql.Open("pgx", url))
		defer db.Close()
		return *must(&n, db.QueryRow(query(user), id).Scan(&n)) // sql
	},
	"prepared": func(user string, id int) (n int) {
		db := must(sql.Open("pgx", url))
		defer db.Close()
		statement := must(db.Prepare(query(user)))
		over := must(db.Begin())
		over.Rollback()
		over.Stmt(statement).Exec()                        // this statement has no database
		return *must(&n, statement.QueryRow(&id).Scan(&n)) // prepared
	},
	"pool": func(user string, id int) (n int) {
		pool := must(pgxpool.New(ctx, url))
		defer pool.Close()
		return *must(&n, pool.QueryRow(ctx, query(user), pgx.QueryExecModeExec, id).Scan(&n)) // pool
	},
	"named": func(user string, id int) (n int) {
		conn := must(pgx.Connect(ctx, url))
		defer conn.Close(ctx)
		must(conn.Prepare(ctx, "sales", query(user)))
		return *must(&n, conn.QueryRow(ctx, "sales", id).Scan(&n)) // named
	},
	"batch": func(user string, id int) (n int) {
		conn := must(pgx.Connect(ctx, url))
		defer conn.Close(ctx)
		batch := new(pgx.Batch)
		batch.Queue(query(user), id).QueryRow(func(row pgx.Row) error { return row.Scan(&n) }) // batch
		return *must(&n, conn.SendBatch(ctx, batch).Close())
	},
	"v4": func(user string, id int) (n int) {
		conn := must(pgx4.Connect(ctx, url))
		defer conn.Close(ctx)
		return *must(&n, conn.QueryRow(ctx, query(user), id).Scan(&n)) // v4
	},
	"gorm": func(user string, id int) int {
		db := must(gorm.Open(postgres.Open(url)))
		defer must(db.DB()).Close()
		var n int64
		sales := db.Table("sale"). // gorm
						Where(conditions[user]+"?", id).
						Count(&n)
		return int(*must(&n, sales.Error))
	},
}
