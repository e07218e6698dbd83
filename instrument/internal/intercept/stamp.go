package intercept

import (
	"debug/buildinfo"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"

	"github.com/rtsearch/rtsearch/internal/lazy"
)

// stamp is the build setting by which the binaries of an interception are known, however they are copied or renamed.
var stamp = debug.BuildSetting{Key: "rtsearch", Value: "exec"}

// compilerFlagsLine matches the line of a binary's build information that holds the last -gcflags.
var compilerFlagsLine = lazy.Regexp(`(?m)^build\t-gcflags=.*\n`)

// Stamp returns a binary's build information with the stamp. The go command has recorded the last -gcflags
// there, which is one of rtsearch's. Stamp puts userFlags in its place, since a program may print its settings.
func Stamp(info, userFlags string) string {
	lines := "build\t" + stamp.Key + "=" + stamp.Value + "\n"
	if strings.ContainsAny(userFlags, " \t\r\n\"`") {
		userFlags = strconv.Quote(userFlags)
	}
	if userFlags != "" {
		lines += "build\t-gcflags=" + userFlags + "\n"
	}
	return compilerFlagsLine().ReplaceAllLiteralString(info, lines)
}

// IsStamped reports whether a build below an interception has linked the binary.
func IsStamped(info *buildinfo.BuildInfo) bool { return slices.Contains(info.Settings, stamp) }
