// Package shorthash makes the short hashes that serve as the ids of mutants and crashes, and as parts of names.
package shorthash

import (
	"crypto/sha256"
	"fmt"
)

// Of returns a hash of the values, as twelve hexadecimal digits. Such hashes are stored, so the result must not
// change between versions. It is computed from the values' Go syntax (%#v), which includes the names of struct
// types and of their fields.
func Of(values ...any) string {
	return fmt.Sprintf("%.6x", sha256.Sum256(fmt.Appendf(nil, "%#v", values)))
}
