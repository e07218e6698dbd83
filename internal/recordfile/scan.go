package recordfile

import (
	"fmt"
	"os"

	"github.com/rtsearch/rtsearch/agent/record"
)

// Scan visits the entries of the record at a path in no particular order, and may leave out the contents of files.
// It is for deciding whether a record is worth a [Read]: it sorts nothing, and holds only one log in memory at a time.
// An entry shares its memory with its log, so visit should not keep it.
func Scan(path string, visit func(Entry)) error {
	f, err := os.Open(path)
	if err != nil {
		return fmt.Errorf("cannot open the record: %w", err)
	}
	defer f.Close()
	if err := checkMagic(f); err != nil {
		return err
	}
	var heads [record.NumLogs]record.Counter
	if err := readValue(f, &heads, headsOffset); err != nil {
		return err
	}
	var tail Tail
	for log := record.FirstLog; log < record.NumLogs; log++ {
		if err := tail.readOn(f, log, heads[log].N, visit); err != nil {
			return err
		}
	}
	return nil
}
