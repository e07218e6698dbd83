package paths

import (
	"cmp"
	"os"
	"os/exec"
	"strings"
	"sync"
)

// usersTempDir returns the temporary folder. macOS gives each user one and names it in TMPDIR, but a coding
// agent starts its servers without that variable. Their records must still be where the terminal looks.
func usersTempDir() string {
	if os.Getenv("TMPDIR") != "" {
		return os.TempDir()
	}
	return cmp.Or(assignedTempDir(), os.TempDir())
}

// assignedTempDir returns the folder that macOS has given the user, or "".
var assignedTempDir = sync.OnceValue(func() string {
	dir, _ := exec.Command("/usr/bin/getconf", "DARWIN_USER_TEMP_DIR").Output()
	return strings.TrimSpace(string(dir))
})
