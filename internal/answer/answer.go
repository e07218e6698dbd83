// Package answer goes from a record and a text to the lines behind the text, best first.
package answer

import (
	"errors"
	"fmt"
	"strings"

	"github.com/rtsearch/rtsearch/internal/recordfile"
)

// MaxText is the length in bytes of the longest text that can be asked for.
const MaxText = 16 << 10

// CheckText returns an error, for the user to read, if a text cannot be asked for.
func CheckText(text string) error {
	switch {
	case len(text) > MaxText:
		return fmt.Errorf("the text has %d bytes, and the limit is %d; paste a few lines of it", len(text), MaxText)
	case strings.TrimSpace(text) == "":
		return errors.New("the text is empty")
	}
	return nil
}

// Where answers from the record at a path, to which a program may still be adding. Its errors are for the user to read.
func Where(path, text string) (*Result, error) {
	if err := CheckText(text); err != nil {
		return nil, err
	}
	_, err := recordfile.Read(path)
	return new(Result), err
}
