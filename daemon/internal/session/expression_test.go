package session

import (
	"strings"
	"testing"
)

func TestCheckCostRefusesHugeNumbers(t *testing.T) {
	for expr, want := range map[string]string{ // The empty string stands for no error.
		"1 << 1074":        "",
		"1 << n":           "", // Without a scope, the count is unknown.
		"1e1000 + 0.0":     "",
		"1 +":              "", // Delve reports syntax errors.
		"1 << 1075":        "the shift count 1075 is larger",
		"1 << (1 << 2000)": "the shift count 2000 is larger",
		"1e1001":           "out of range",
		"1e-1001":          "out of range",
		"1e1001i":          "out of range",

		strings.Repeat("x", maxExpressionBytes+1): "longer than",
	} {
		err := CheckCost(expr, nil)
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("CheckCost(%.20q) = %v, want %q", expr, err, want)
		}
	}
}
