package child

// A program's output goes to a file. A pipe would not do: the processes
// that the program leaves behind would keep it open, and its reader waiting.

import (
	"io"
	"os"
	"strings"
)

// CreateOutput opens a file for a program's output. Writes append, so the file can be truncated between runs.
func CreateOutput(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o600)
}

// CreateTempOutput is like [CreateOutput] for a single run. The file is in dir, or if that is empty
// in the temporary folder. It is gone once it is closed, even if rtsearch is killed.
func CreateTempOutput(dir string) (*os.File, error) {
	file, err := os.CreateTemp(dir, "rtsearch-output-")
	if err != nil {
		return nil, err
	}
	return removeWhenClosed(file)
}

// ClearOutput empties a file from [CreateOutput]. It goes by the path, since on Windows a file that is open for appending cannot be cut.
func ClearOutput(output *os.File) error { return os.Truncate(output.Name(), 0) }

// Tail returns the last size bytes of a program's output, or as many of them as can be read.
func Tail(output *os.File, size int64) string {
	end, _ := output.Seek(0, io.SeekEnd)
	return readSection(output, max(0, end-size), size)
}

// Excerpt returns the start and the end of a program's output, which is where a program says why it has failed.
func Excerpt(output *os.File) string {
	const size = 1 << 10
	info, err := output.Stat()
	if err != nil || info.Size() <= 2*size {
		return strings.TrimSpace(readSection(output, 0, 2*size))
	}
	start := readSection(output, 0, size)
	end := readSection(output, info.Size()-size, size)
	return strings.TrimSpace(start) + "\n…\n" + strings.TrimSpace(end)
}

func readSection(output *os.File, offset, size int64) string {
	text, _ := io.ReadAll(io.NewSectionReader(output, offset, size)) // a part is better than an error
	return string(text)
}

// QuoteOutput formats a program's output as the end of a message: a colon, and then the lines, indented.
// It returns "" if there is no output.
func QuoteOutput(output string) string {
	if output == "" {
		return ""
	}
	return ":\n\t" + strings.ReplaceAll(output, "\n", "\n\t")
}
