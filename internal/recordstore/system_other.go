//go:build !linux && !darwin

package recordstore

import (
	"io/fs"
	"os"
)

// supported says whether the programs of this system can keep a record.
const supported = false

func diskUsage(info fs.FileInfo) int64 { return info.Size() }

func freeSpace(string) int64 { return 0 }

func skipHole(_ *os.File, offset int64) int64 { return offset }

func sessionID() int { return 0 }
