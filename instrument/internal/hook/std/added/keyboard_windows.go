//go:build ignore

// This file is added to package poll on Windows, where a program shares its console with rtsearch's prompt.
//
// The console goes on with a read even while its program is paused, so that read would take the first command from the prompt.
// And Ctrl-C, which is meant to pause the program, would end the read as if the input were over.

package poll

import (
	"syscall"
	"unsafe"
)

var (
	// rtsearch_sharesKeyboard is set by the debugger, before the program starts, if Ctrl-C is not the program's.
	rtsearch_sharesKeyboard bool

	// rtsearch_inLine says that the console still has a part of the last line that was typed.
	rtsearch_inLine bool
)

func init() {
	if rtsearch_sharesKeyboard {
		ReadConsole = rtsearch_readConsole
	}
}

// rtsearch_readConsole is like syscall.ReadConsole. But it asks for a line only once the user has begun to type it, and again after Ctrl-C.
func rtsearch_readConsole(console syscall.Handle, buffer *uint16, length uint32, read *uint32, control *byte) error {
	const lineInput = 2 // ENABLE_LINE_INPUT
	var mode uint32
	readsLines := syscall.GetConsoleMode(console, &mode) == nil && mode&lineInput != 0
	for {
		if readsLines && !rtsearch_inLine {
			rtsearch_awaitKey(console)
		}
		err := syscall.ReadConsole(console, buffer, length, read, control)
		gotText := err == nil && *read > 0
		rtsearch_inLine = gotText && readsLines && unsafe.Slice(buffer, *read)[*read-1] != '\n'
		if gotText || err != nil || length == 0 {
			return err
		}
	}
}

// rtsearch_awaitKey waits until a key is pressed, and leaves that event in the console. It drops other events, as a read would.
func rtsearch_awaitKey(console syscall.Handle) {
	const keyEvent, shift, alt = 1, 0x10, 0x12 // Ctrl lies between those keys
	kernel32 := syscall.NewLazyDLL("kernel32.dll")
	peek, take := kernel32.NewProc("PeekConsoleInputW"), kernel32.NewProc("ReadConsoleInputW")
	var count uint32
	var event struct { // an INPUT_RECORD
		kind            uint16
		down            int32
		_, key, _, char uint16
		_               uint32
	}
	for {
		if result, _ := syscall.WaitForSingleObject(console, syscall.INFINITE); result != syscall.WAIT_OBJECT_0 {
			return
		}
		if ok, _, _ := peek.Call(uintptr(console), uintptr(unsafe.Pointer(&event)), 1, uintptr(unsafe.Pointer(&count))); ok == 0 {
			return
		}
		if count == 0 { // The prompt has taken the event.
			continue
		}
		isModifier := shift <= event.key && event.key <= alt
		if event.kind == keyEvent && (event.down != 0 && !isModifier || event.key == alt && event.char != 0) {
			return
		}
		take.Call(uintptr(console), uintptr(unsafe.Pointer(&event)), 1, uintptr(unsafe.Pointer(&count)))
	}
}
