// Package matcher decides whether a text holds a match of a query. It is a part of the agent.
//
// Package query compiles what the user searches for into a [CompiledQuery], which is plain
// data. The agent keeps one and hands it to this package, along with two numbers that say how long
// a cached result is valid: the number of the search, and a stamp that changes at each match.
//
// A text meets the cheapest test first:
//
//  1. The [Shortcuts] rule out most texts by a rare byte, or by a [Prefilter] that reads every few bytes.
//  2. The [Matcher] looks for a literal that each match contains.
//  3. If the query is more than a literal, the Matcher runs an automaton.
//
// A text that is matched as it is shown takes another way, through a [Shown] and its sets of bytes.
//
// A loop may read one text many times, so two caches remember results by the text's address.
// The no-match cache (nomatch.go) remembers that the prefilter has ruled a text out.
// A memo (memo.go) remembers which parts of a long text have been searched. Both stay true because the
// probes report the program's writes (writelog.go) and the calls that may have written (maywrite.go).
// The caches are global variables that goroutines share without locks. Each entry
// has a hash of its contents, so an entry that a race has torn is only a miss.
//
// Nothing in this package allocates or blocks.
//
// It is part of rtsearch's implementation, and not for import by other modules.
package matcher
