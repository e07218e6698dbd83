package classic

import (
	"errors"
	"os"
	. "strings"
)

const limit = 2 * 5 // want none

var _ error = errors.New("only a type") // want none

func sum(n int) int {
	total := 0
	for i := 0; i < n; i++ { // want negation:>=; boundary:<=
		total += i * -n // want statement-removed; arithmetic:-=; arithmetic:/; arithmetic:n
	}
	total++              // want statement-removed; arithmetic:--
	return total % limit // want return-value:0; arithmetic:*
}

func conditions(a, b bool, list []int, m map[int]int) bool {
	if a && !b { // want condition:true; condition:false; logic:||; negation:b
		return true // want return-value:false
	}
	if len(list) > 0 { // want condition:true; negation:<=
		clear(list) // want statement-removed
	}
	if _, ok := m[1]; ok { // want condition:true || ok; condition:false && ok
		panic(a) // want none
	}
	if limit > 3 { // want none
		_ = a // want none
	}
	return len(m) == 1 // want negation:!=
}

func results(s string, p *int) (string, *int, error) {
	if s == "two words" { // want condition:true; condition:false; negation:!=
		return "", nil, os.ErrClosed // want error-swallowed:nil
	}
	return s + "x", p, nil // want return-value:""; return-value:nil
}

func orphans(c chan int, v any) int {
	only := 3
	c <- only // want statement-removed:_ = only
	switch n := v.(type) {
	case int:
		return n // want return-value:0
	}
outer:
	for range 3 {
		for range c {
			continue outer // want none
		}
		break // want statement-removed
	}
	return Count("", "") // want return-value:0; changed-argument:"_"; changed-argument:"_"
}

func lengths(a int) (n byte) {
	sum := 0
	sum += a                           // want statement-removed:_ = sum; arithmetic
	n = "two words and a lot more"[20] // want statement-removed
	return
}

func tight(a, b int) int { return a+-b } // want return-value; arithmetic:- ; arithmetic:b
