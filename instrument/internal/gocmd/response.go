package gocmd

// A system limits the length of a command line. So the compiler and the linker also take an argument
// of the form @FILE, and read further arguments from that response file. Go 1.27 has changed its format.

import (
	"go/version"
	"runtime"
	"strings"

	"github.com/rtsearch/rtsearch/internal/lazy"
)

// MaxCommandLine returns how many bytes of arguments this system is sure to take.
func MaxCommandLine() int {
	if runtime.GOOS == "windows" {
		return 30 << 10 // of 32,767 characters
	}
	return 200 << 10 // the limit is 256 KiB or more, but the environment counts too
}

// Length returns about how much room some arguments take on a command line, with their quotes and spaces.
func Length(args ...string) (n int) {
	for _, arg := range args {
		n += len(arg) + len(`"" `)
	}
	return n
}

// TooLong reports whether a command line may be too long for this system.
func TooLong(command []string) bool { return Length(command...) > MaxCommandLine() }

// Batches splits some arguments into as few lists as fit on a command line that has other arguments too.
func Batches(args, others []string) (batches [][]string) {
	const reserve = 1 << 10 // for the name of the command, and the flags that the caller adds
	room := 0
	for _, arg := range args {
		if Length(arg) > room {
			batches = append(batches, nil)
			room = MaxCommandLine() - Length(others...) - reserve
		}
		last := len(batches) - 1
		batches[last] = append(batches[last], arg)
		room -= Length(arg)
	}
	return batches
}

// quotesArguments reports whether a release of Go, such as "go1.26", has response files as GCC has them.
// In those, an argument may be in double quotes. Earlier releases have an argument on each line.
func quotesArguments(release string) bool { return version.Compare(release, "go1.27") >= 0 }

// EncodeResponse returns a response file for the tools of a release of Go.
func EncodeResponse(release string, args []string) []byte {
	quote, escaper := "", strings.NewReplacer(`\`, `\\`, "\n", `\n`)
	if quotesArguments(release) {
		quote, escaper = `"`, strings.NewReplacer(`\`, `\\`, `"`, `\"`)
	}
	var file []byte
	for _, arg := range args {
		file = append(file, quote+escaper.Replace(arg)+quote+"\n"...)
	}
	return file
}

// quotedArgument matches an argument as the go command writes it from Go 1.27. It captures it without its quotes.
var quotedArgument = lazy.Regexp(`(?s)"((?:[^"\\]|\\.)*)"|([^ \t\r\n]+)`)

// DecodeResponse returns the arguments in a response file that the go command of a release has written.
func DecodeResponse(release string, file []byte) (args []string) {
	if quotesArguments(release) {
		unescaper := strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\$`, `$`, "\\`", "`")
		for _, groups := range quotedArgument().FindAllStringSubmatch(string(file), -1) {
			args = append(args, unescaper.Replace(groups[1])+groups[2])
		}
		return args
	}
	unescaper := strings.NewReplacer(`\\`, `\`, `\n`, "\n")
	for line := range strings.Lines(string(file)) {
		args = append(args, unescaper.Replace(strings.TrimSuffix(line, "\n")))
	}
	return args
}
