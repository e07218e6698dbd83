// Package dialer has a bug that only shows when it cannot read its settings, and can reach its database.
package dialer

import (
	"net"
	"os"
)

func Load() bool {
	info, err := os.Stat("dialer.go")
	if err != nil {
		_ = os.WriteFile(os.Getenv("ERROR_LOG"), nil, 0o600)
	}
	if err != nil || os.Getenv("ALWAYS") != "" {
		if _, err := net.Dial("tcp", os.Getenv("DATABASE")); err != nil {
			return false
		}
	}
	return info.Size() > 0
}
