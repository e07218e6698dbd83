//go:build !linux

package mapped

import "os"

func overwriteInPlace(*os.File) {}
