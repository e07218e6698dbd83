package instrument

import "golang.org/x/sys/windows"

// InterruptCode is the exit code of a program that Ctrl-C has ended.
const InterruptCode = int(windows.STATUS_CONTROL_C_EXIT)
