// Package errorsite adds the probes that tell the record of a run where each error is born.
//
// An error site is a call that returns an error, or an expression that makes or chooses an error: a literal, a
// conversion, a constant or a package-level variable that is used as a value of type error. The read of a local
// variable is no site, because its value has passed a site already. Nor is an error that is discarded or compared.
//
// A probe has to see the very interface value that flows on, because the record knows an error by its address.
// So it stands where the value has the type error, or its parameter makes the conversion that the program would:
//
//	check(f())                 check(Error(7, f()))
//	return 0, quota{n}         return 0, Error(7, quota{n})
//	err = &quota{n}            err = &quota{n}; PeekError(7, err)
//
// The last of several results needs other forms. Each keeps the results apart, so that no more of them escape:
//
//	n, err := g()              n, err := g(); PeekError(7, err)
//	return g()                 { r0, r1 := g(); return r0, Error(7, r1) }
//	must(g())                  must(Error2[*[7][0][0]struct{}](g()))
//
// When the program asks an error for its text, one more probe ties that text to the error:
//
//	err.Error()                IdentifyError(err).Text(err.Error())
//
// A site is left out, and is not listed in the site table, if each of these forms could change what the program does.
//
// The files are:
//
//   - errorsite.go finds the sites, and use.go works out what happens to the value of an expression.
//   - probe.go chooses and writes the probe of a site.
//   - text.go ties texts to errors.
package errorsite
