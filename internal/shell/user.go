package shell

// This file words commands for the shell that the user has, which on Windows is mostly no POSIX shell.

import (
	"fmt"
	"os"
	"runtime"
	"strconv"
	"strings"

	"github.com/rtsearch/rtsearch/internal/lazy"
)

// GitBashVariable is set in Git Bash and in the other shells of MSYS2.
const GitBashVariable = "MSYSTEM"

func isPOSIX() bool { return runtime.GOOS != "windows" || os.Getenv(GitBashVariable) != "" }

// Command is like [Join], for the user's own shell.
func Command(words ...string) string {
	if isPOSIX() {
		return Join(words...)
	}
	return joinForWindows(words)
}

// InFolder returns what the user types to run a command in another folder. It may have two lines.
func InFolder(dir, command string) string {
	if isPOSIX() {
		return Join("cd", dir) + " && " + command
	}
	// Windows PowerShell has no &&, and cmd has no semicolon. Unlike cd, pushd also changes the drive in cmd.
	return Command("pushd", dir) + "\n" + command
}

// plainOnWindows matches a word that needs no quotes. PowerShell would split -test.v at its dot.
var plainOnWindows = lazy.Regexp(`^(-[\w=-]*|(--|[\w./\\:+])[\w./\\:+=@-]*)$`)

// joinForWindows returns a command line that PowerShell 7 splits into the given words.
// So do Windows PowerShell and cmd, unless a word needs an escape, has two percent signs or ends in a backslash.
// Before version 7.3, PowerShell drops an empty word.
func joinForWindows(words []string) string {
	var quoted []string
	for _, word := range words {
		if !plainOnWindows().MatchString(word) {
			word = doubleQuote(word)
		}
		quoted = append(quoted, word)
	}
	return strings.Join(quoted, " ")
}

func doubleQuote(word string) string {
	var escaped strings.Builder
	for i, r := range word {
		switch {
		case r == '$' && (i+1 == len(word) || strings.IndexByte("/|)", word[i+1]) >= 0):
			// This starts no variable. Without an escape, cmd too can pass a pattern such as ^TestA$/^b$.
			escaped.WriteRune(r)
		case strings.ContainsRune("`$\"“”„", r): // PowerShell takes typographic quotes for plain ones
			escaped.WriteString("`" + string(r))
		case !strconv.IsGraphic(r):
			fmt.Fprintf(&escaped, "`u{%x}", r)
		default:
			escaped.WriteRune(r)
		}
	}
	return `"` + escaped.String() + `"`
}
