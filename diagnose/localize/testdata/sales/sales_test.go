package sales

import (
	"database/sql"
	"fmt"
	"strings"
	"testing"

	_ "modernc.org/sqlite"
)

const schema = `CREATE TABLE sale (merchant_id, customer_id, product, price);
INSERT INTO sale VALUES (1, 1, 'cat food', 5), (1, 2, 'soda', 1), (2, 2, 'cheese', 4), (2, 3, 'hammer', 9), (3, 3, 'nails', 2), (3, 4, 'drill', 30)`

func TestSold(t *testing.T) {
	for _, test := range []struct {
		userType string
		id       int
		want     string
	}{
		{"merchant", 1, "cat food 5.00;soda 1.00;"},
		{"merchant", 2, "cheese 4.00;hammer 9.00;"},
		{"merchant", 3, "nails 2.00;drill 30.00;"},
		{"customer", 1, "cat food 5.00;"},
		{"customer", 2, "soda 1.00;cheese 4.00;"},
		{"customer", 3, "hammer 9.00;nails 2.00;"},
		{"customer", 4, "drill 30.00;"},
	} {
		t.Run(fmt.Sprint(test.userType, " ", test.id), func(t *testing.T) {
			t.Parallel()
			db, err := sql.Open("sqlite", ":memory:")
			if err != nil {
				t.Fatal(err)
			}
			defer db.Close()
			if _, err := db.Exec(schema); err != nil {
				t.Fatal(err)
			}
			var got strings.Builder
			if err := PrintProductsSold(&got, db, test.userType, test.id); err != nil || got.String() != test.want {
				t.Errorf("got %q, %v; want %q", &got, err, test.want)
			}
		})
	}
}
