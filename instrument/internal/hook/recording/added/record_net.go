//go:build ignore

// This file is added to package net, because the file that has sendFile does not import os.

package net

import (
	"io"
	"os"
)

func rtsearch_recordCopy(r io.Reader) { os.Rtsearch_recordCopy(r) }
