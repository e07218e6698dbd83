package intercept

import (
	"debug/buildinfo"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
)

// A Binary is an executable that the go command has made.
type Binary struct {
	Path string
	File fs.FileInfo
	Info *buildinfo.BuildInfo
}

// ReadBinary describes the file at path. It reports false if that is not an executable which the go command has made.
func ReadBinary(path string) (Binary, bool) {
	file, err := os.Stat(path)
	if err != nil || !file.Mode().IsRegular() {
		return Binary{}, false
	}
	info, err := buildinfo.ReadFile(path)
	return Binary{Path: path, File: file, Info: info}, err == nil
}

// Binaries returns the Go binaries below the roots.
func Binaries(roots []string) (binaries []Binary) {
	for path, entry := range files(roots) {
		if !mayBeBinary(entry) {
			continue
		}
		if binary, ok := ReadBinary(path); ok {
			binaries = append(binaries, binary)
		}
	}
	return binaries
}

// mayBeBinary reports whether a file is worth opening. Even the smallest Go program holds the runtime.
func mayBeBinary(entry fs.DirEntry) bool {
	const smallest = 256 << 10
	info, err := entry.Info()
	if err != nil || info.Size() < smallest {
		return false
	}
	return runtime.GOOS == "windows" || info.Mode()&0o111 != 0 || filepath.Ext(entry.Name()) == ".so"
}
