package console

import (
	"context"
	"os"
	"strings"
	"unicode/utf16"
	"unsafe"

	"golang.org/x/sys/windows"
)

const keyboardPath = "CONIN$"

// inBackground reports false, because a console has no background jobs.
func inBackground() bool { return false }

// A keyboard turns the events of a console into the bytes that a terminal would send.
// It does not use the file's Read, which nothing could interrupt without losing a key.
type keyboard struct {
	file      *os.File
	pending   []byte // what the latest key has yielded, and Read has not
	surrogate rune   // the first half of a character, if that was the latest event
	err       error  // why the console cannot be read
}

var readConsoleInput = windows.NewLazySystemDLL("kernel32.dll").NewProc("ReadConsoleInputW")

// A keyEvent has the layout of an INPUT_RECORD of the type KEY_EVENT.
type keyEvent struct {
	eventType             uint16
	down                  int32
	repeats, key, _, char uint16
	_                     uint32
}

// await waits until there is a key to read, and reports false if ctx is done first.
func (k *keyboard) await(ctx context.Context) bool {
	const checkInterval = 50 // milliseconds
	for len(k.pending) == 0 && k.err == nil && ctx.Err() == nil {
		var result uint32
		result, k.err = windows.WaitForSingleObject(windows.Handle(k.file.Fd()), checkInterval)
		if result == windows.WAIT_OBJECT_0 {
			k.readEvent()
		}
	}
	return ctx.Err() == nil
}

// readEvent takes one event from the console, and adds its bytes to k.pending. Most events have none.
func (k *keyboard) readEvent() {
	var event keyEvent
	var count uint32
	if ok, _, err := readConsoleInput.Call(k.file.Fd(), uintptr(unsafe.Pointer(&event)), 1, uintptr(unsafe.Pointer(&count))); ok == 0 {
		k.err = err
		return
	}
	// A character that the layout has no key for, as in a paste, comes with the release of Alt.
	typed := event.down != 0 || event.key == windows.VK_MENU && event.char != 0
	if count == 1 && event.eventType == windows.KEY_EVENT && typed {
		k.pending = append(k.pending, strings.Repeat(k.textOf(event), max(1, int(event.repeats)))...)
	}
}

// editingKeys has the sequences of the keys that the line editor knows, for a console that does not translate them itself.
var editingKeys = map[uint16]string{
	windows.VK_UP: "\x1b[A", windows.VK_DOWN: "\x1b[B", windows.VK_RIGHT: "\x1b[C", windows.VK_LEFT: "\x1b[D",
	windows.VK_HOME: "\x1b[H", windows.VK_END: "\x1b[F", windows.VK_DELETE: "\x1b[3~",
}

// textOf returns what a terminal would send for a key.
func (k *keyboard) textOf(event keyEvent) string {
	char := rune(event.char)
	switch {
	case char == 0:
		return editingKeys[event.key]
	case !utf16.IsSurrogate(char):
		return string(char)
	case k.surrogate == 0:
		k.surrogate = char
		return ""
	}
	char, k.surrogate = utf16.DecodeRune(k.surrogate, char), 0
	return string(char)
}

// Read returns bytes of the key that await has waited for.
func (k *keyboard) Read(p []byte) (int, error) {
	if len(k.pending) == 0 {
		return 0, k.err
	}
	n := copy(p, k.pending)
	k.pending = k.pending[n:]
	return n, nil
}
