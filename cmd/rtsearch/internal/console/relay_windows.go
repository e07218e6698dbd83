package console

const keyboardPath = "CONIN$"

// A relay is never made on Windows, where the program shares the console.
type relay struct{}

func newRelay() (_ *relay, path string, _ error) { return nil, "", nil }
func (*relay) start(func()) (stop func())        { return func() {} }
func (*relay) close()                            {}
