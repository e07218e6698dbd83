package postgres

import (
	"fmt"
	"testing"

	"github.com/jackc/pgx/v5"
)

func TestMain(m *testing.M) {
	must(must(pgx.Connect(ctx, url)).Exec(ctx, `CREATE TABLE IF NOT EXISTS sale (merchant_id, customer_id) AS VALUES (1, 1), (2, 2), (3, 3), (0, 4)`))
	m.Run()
}

func TestSales(t *testing.T) {
	for way, count := range Ways {
		for user, ids := range map[string]int{"merchant": 3, "customer": 4} {
			for id := 1; id <= ids; id++ {
				t.Run(fmt.Sprint(way, "/", user, id), func(t *testing.T) {
					if t.Parallel(); count(user, id) != 1 {
						t.Fail()
					}
				})
			}
		}
	}
}
