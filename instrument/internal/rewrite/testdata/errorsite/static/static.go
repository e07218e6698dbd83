// A package with nothing to initialise must stay so.
package p

type code int

func (code) Error() string

var errBusy error = code(16)

func busy() error { return errBusy }
