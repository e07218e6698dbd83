// Package fallback removes a folder when it cannot read its settings.
package fallback

import "os"

func Load() []byte {
	settings, err := os.ReadFile("fallback.go")
	if err != nil {
		if err := os.RemoveAll(os.Getenv("PRECIOUS")); err != nil {
			panic(err)
		}
	}
	return settings
}
