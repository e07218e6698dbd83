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
// Those steps serve a regular expression, and a query for bytes. A query that is matched as it is shown, which is
// the default, cannot skip bytes, so it has steps of its own:
//
//  1. The search reads the text for a rare letter of the query, called its anchor (shownsearch.go, byteset.go).
//  2. It compares the text around each such letter, forwards and backwards (backward.go).
//  3. If that fits, it attempts a match of the whole [Shown], token by token (shown.go, token.go).
//
// A loop may read one text many times, so two caches remember results by the text's address.
// The no-match cache (nomatch.go) remembers that the prefilter has ruled a text out.
// A memo (memo.go) remembers which parts of a long text have been searched. Both stay true because the
// probes report the program's writes (writelog.go) and the calls that may have written (maywrite.go).
// A third cache remembers, by their checksums, the texts that cannot match as shown (query.go).
// The caches are global variables that goroutines share without locks. Each entry
// has a hash of its contents, so an entry that a race has torn is only a miss.
//
// Nothing in this package allocates or blocks.
//
// It is part of rtsearch's implementation, and not for import by other modules.
package matcher
