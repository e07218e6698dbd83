package cli

import "os"

// commandSignals must not end this process while a command runs.
var commandSignals = []os.Signal{os.Interrupt}

// signalCommand does nothing, because the command shares the console, and gets each of its events too.
func (*connection) signalCommand(int, os.Signal) {}
