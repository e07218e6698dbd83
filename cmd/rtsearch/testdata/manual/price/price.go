package price

import "strings"

// Cents returns what follows the point.
func Cents(price string) string {
	if _, cents, ok := strings.Cut(price, "."); ok {
		return cents[:2]
	}
	return "00"
}
