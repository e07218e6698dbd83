//go:build !linux

package sandbox

import "errors"

// asksForUnnamedFile reports false, because only Linux has the flag O_TMPFILE.
func asksForUnnamedFile(int) bool { return false }

// exchangeFiles always fails, because the sandbox swaps two files in one step only on Linux.
func exchangeFiles(string, string) error { return errors.ErrUnsupported }
