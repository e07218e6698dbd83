package child

import (
	"fmt"
	"os"

	"golang.org/x/sys/windows"
)

// NewPipe makes a pipe, which the caller must close. On Windows, the program copies this process's handle of it.
// A named pipe would not do, because each of its writers gets a pipe of its own.
func NewPipe(string) (*Pipe, error) {
	const size = 64 << 10 // as on Linux; the default has room for only a few events
	var reader, writer windows.Handle
	if err := windows.CreatePipe(&reader, &writer, nil, size); err != nil {
		return nil, err
	}
	return &Pipe{
		Name:   fmt.Sprintf("%d:%d", os.Getpid(), writer),
		reader: os.NewFile(uintptr(reader), "|0"),
		writer: os.NewFile(uintptr(writer), "|1"),
	}, nil
}

// removeWhenClosed opens a file anew, in a way that has Windows remove it once no process has it open.
func removeWhenClosed(file *os.File) (*os.File, error) {
	_ = file.Close() // nothing has been written yet
	return os.OpenFile(file.Name(), os.O_RDWR|windows.O_FILE_FLAG_DELETE_ON_CLOSE, 0o600)
}
