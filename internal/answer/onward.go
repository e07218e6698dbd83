package answer

// This file tells whether a text that one run has written out may have gone on to another.

import (
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/rtsearch/rtsearch/agent/record"
	"github.com/rtsearch/rtsearch/internal/recordfile"
)

// networkOutputs are the values of [Output.To] by which a text can reach another service.
var networkOutputs = []string{
	describeStream(record.Connection), describeStream(record.Response), describeStream(record.Compressor),
	describeStream(datagram), describeStream(grpcMessage), describeStream(grpcStatus), headerOutput, copyOutput,
}

// MayHaveReceived is a quick test of whether a run has got a text that was written out elsewhere, given the
// [Output.To] and the time of that write. It opens the run's record only if the text was written to the network,
// and then looks for the text's longest word among the later inputs. It reports false if the record cannot be read.
func MayHaveReceived(recordPath, text, writtenTo string, written time.Time) (found bool) {
	words := strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) })
	if len(words) == 0 || !slices.Contains(networkOutputs, writtenTo) {
		return false
	}
	longest := slices.MaxFunc(words, func(a, b string) int { return len(a) - len(b) })
	since := written.Add(-clockError).UnixNano()
	err := recordfile.Scan(recordPath, func(e entry) {
		if !found && e.Time >= since && (isRemoteInput(&e) || statusMessages(&e) != nil) {
			found = strings.Contains(e.Text, longest) || strings.HasPrefix(e.Text, gzipMagic)
		}
	})
	return found && err == nil
}
