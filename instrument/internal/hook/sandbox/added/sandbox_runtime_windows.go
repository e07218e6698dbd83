//go:build ignore

// This file is added to the runtime on Windows, in a build for the sandbox.
// It lets package syscall check each call of certain functions of Windows, whichever package makes it.

package runtime

import "unsafe"

// An Rtsearch_guard checks the calls of one function.
type Rtsearch_guard struct {
	Function uintptr
	Check    func(*Rtsearch_windowsCall) // must not keep its argument, or any pointer that it gets from there
}

// Rtsearch_guards is set while package syscall is initialised. It is empty outside the sandbox.
var Rtsearch_guards []Rtsearch_guard

// rtsearch_maxArgs is the most arguments that a guarded function has.
const rtsearch_maxArgs = 14

// An Rtsearch_windowsCall is a call of a guarded function that is about to be made.
type Rtsearch_windowsCall struct {
	Function uintptr
	Args     []uintptr // use Pointer for an address

	// Pointers has the arguments that point into the goroutine's stack, and nil for the others. A check may
	// make the stack move, which corrects these pointers, but not the numbers in Args.
	Pointers [rtsearch_maxArgs]unsafe.Pointer

	// A check sets Skip if the call is not to be made. The call then gives Result, and Errno as the last error.
	Skip          bool
	Result, Errno uintptr
}

// Pointer returns an argument that is an address.
//
//go:nocheckptr
func (c *Rtsearch_windowsCall) Pointer(i int) unsafe.Pointer {
	if c.Pointers[i] != nil {
		return c.Pointers[i]
	}
	return unsafe.Pointer(c.Args[i])
}

// rtsearch_guardCall checks a call if its function has a guard. It returns the fields of
// [Rtsearch_windowsCall] that say whether to skip the call. It corrects args if the stack has moved.
//
//go:nosplit
func rtsearch_guardCall(function uintptr, args []uintptr) (skip bool, result, errno uintptr) {
	var check func(*Rtsearch_windowsCall)
	for i := range Rtsearch_guards {
		if Rtsearch_guards[i].Function == function {
			check = Rtsearch_guards[i].Check
		}
	}
	if check == nil {
		return false, 0, 0
	}
	var call Rtsearch_windowsCall
	call.Function = function
	call.Args = args[:min(len(args), rtsearch_maxArgs)]
	// The other arguments of the guarded functions are handles and 32-bit numbers, which no stack's address resembles.
	gp := getg()
	for i := range call.Args {
		if gp.stack.lo <= args[i] && args[i] < gp.stack.hi {
			call.Pointers[i] = unsafe.Pointer(args[i])
		}
	}
	check((*Rtsearch_windowsCall)(noescape(unsafe.Pointer(&call))))
	for i := range call.Args {
		if call.Pointers[i] != nil {
			args[i] = uintptr(call.Pointers[i])
		}
	}
	return call.Skip, call.Result, call.Errno
}
