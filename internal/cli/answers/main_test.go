package answers

import (
	"os"
	"testing"

	"github.com/rtsearch/rtsearch/internal/shell"
)

// TestMain gives the commands the same quotes on each system.
func TestMain(m *testing.M) {
	_ = os.Setenv(shell.GitBashVariable, "MINGW64")
	m.Run()
}
