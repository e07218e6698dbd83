// Package fieldsite adds the probes that look for the text inside a struct, a slice or a map.
//
// Within the scope such a value needs no probe, because each string is seen as it is put in or taken out. But a library
// reads and fills fields where no probe is. So a field site is a value that crosses the edge of the scope.
//
// An argument of a library is probed before the call. In a literal, the elements are the sites, and the strings have theirs:
//
//	enc.Encode(users)              enc.Encode(Fields(7, users))
//	c.JSON(Map{"u": u, "s": s})    c.JSON(Map{"u": Fields(7, u), "s": s})
//
// The library may also fill what a pointer or a map leads to, so that is probed after the call too. The
// agent keeps the pointer meanwhile, because evaluating the argument again could panic or race:
//
//	db.First(&u)       var t Target; db.First(ProbeTarget(7, &t, &u)); PeekTarget(8, &t)
//	dec.Decode(&u)     var t Target; dec.Decode(KeepTarget(&t, &u)); PeekTarget(7, &t)
//
// A library's result is probed if the program keeps it, and a handler has probes on its parameters and its result:
//
//	rows, err := r.ReadAll()       rows, err := r.ReadAll(); PeekNewFields(7, rows)
//	func (s) Get(ctx, req) … {     func (s) Get(ctx, req) … { PeekNewFields(7, req);
//
// A receiver is never a site.
//
// The files are:
//
//   - fieldsite.go walks a file and lists the sites.
//   - callee.go decides which calls leave the scope, and data.go which types are worth a probe.
//   - argument.go, result.go and handler.go write the probes, and point.go finds room for them.
package fieldsite
