//go:build unix

package recordstore

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/rtsearch/rtsearch/internal/paths"
)

func TestOnlyTheUserCanOpenARecordWhateverTheUmask(t *testing.T) {
	for _, umask := range []int{0, 0o777} {
		module := isolate(t)
		previous := syscall.Umask(umask)
		r, err := Begin(program(module, "shop"))
		syscall.Umask(previous)
		must(t, err)
		r.End()
		var modes []string
		must(t, filepath.Walk(storeIn(os.Getenv(runtimeVariable)), func(_ string, info fs.FileInfo, err error) error {
			must(t, err)
			modes = append(modes, info.Mode().String())
			return nil
		}))
		if want := []string{"drwx------", "drwx------", "-rw-------", "-rw-------"}; !slices.Equal(modes, want) {
			t.Errorf("with the umask %#o, the modes are %q", umask, modes)
		}
	}
}

func TestStoreThatIsNotPrivateIsRefused(t *testing.T) {
	for problem, spoil := range map[string]func(t *testing.T, store string){
		"is open to other users": func(t *testing.T, store string) { must(t, os.Chmod(store, 0o750)) },
		"is a symbolic link": func(t *testing.T, store string) {
			must(t, os.Rename(store, store+"-moved"))
			must(t, os.Symlink(store+"-moved", store))
		},
		"is not a folder": func(t *testing.T, store string) {
			must(t, os.RemoveAll(store))
			must(t, os.WriteFile(store, nil, 0o600))
		},
		"belongs to another user": func(t *testing.T, store string) {
			if err := os.Chown(store, os.Geteuid()+1, -1); err != nil {
				t.Skip("only root can give a folder away:", err)
			}
		},
	} {
		t.Run(problem, func(t *testing.T) {
			module := isolate(t)
			t.Setenv(runtimeVariable, "relative")
			finished(t, program(module, "shop"))
			spoil(t, paths.PrivateTempDirs()[0])
			want := paths.PrivateTempDirs()[0] + " " + problem
			if r, err := Begin(program(module, "shop")); r != nil || !strings.HasSuffix(fmt.Sprint(err), want) {
				t.Errorf("Begin = %v, %v", r, err)
			}
			expectList(t, module)
			if n, err := Forget(module); n != 0 || !strings.Contains(fmt.Sprint(err), want) {
				t.Errorf("Forget = %v, %v", n, err)
			}
		})
	}
}
