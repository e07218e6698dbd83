// Package text adds the probes that show the agent each string and each slice of bytes that a program handles.
//
// The simplest probe wraps its expression. Its first argument is the id of the site:
//
//	greet(name)            greet(String(7, name))
//
// That turns a read into a call, which is not always safe. The compiler runs the calls of a statement before
// it reads the statement's variables, and programs depend on that. Package order models the compiler's order of
// evaluation, and defines the words eager, lazy, group and effect, which this package uses too.
//
// A lazy read that a later effect of its group could change stays as it is written. A peek, which is a probe
// that runs beside its expression, reads the value a second time just after the last effect:
//
//	return s, load(&s)     return s, After(load(&s), Peek(7, s))
//
// A constant is never wrapped, because that would change its type and could cost an allocation. A region is
// code that is evaluated in full once it begins. One peek at its start stands for all of its constants:
//
//	log("a", "b")          RecordConst(7, 2); log("a", "b")
//
// Where a value is made or enters the scope, the probe's name starts with "Record", and it also adds the value
// to the record of the run. So does the peek of constants, unless they are all empty or only compared.
//
// A site that none of these forms can serve is still listed in the site table, with the reason.
//
// The files are:
//
//   - text.go, stmt.go, assign.go and expr.go walk declarations, statements, assignments and expressions.
//   - sitetype.go and accessor.go decide which expressions are sites, and source.go how a value came there.
//   - wrap.go, peek.go, constant.go and results.go write the probes.
//   - record.go decides which probes record, and says where constants are declared. compared.go finds
//     the texts that are only compared, and tag.go lists the tags of fields.
//   - stamp.go and stampplan.go let the reads of one string variable share a scan.
//   - mark.go and store.go tell the agent of writes to bytes, and reevaluate.go repeats their operands.
package text
