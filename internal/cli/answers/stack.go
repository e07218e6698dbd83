package answers

import (
	"path"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/internal/render"
	"github.com/rtsearch/rtsearch/internal/source"
)

// A stackRow is a frame, or else a summary of frames that are left out.
type stackRow struct {
	api.Frame
	Summary string // such as "3 frames in net/http"
}

// foldStack returns the rows of a stack. Each run of frames in libraries
// becomes one row, except for the first frame. The runtime's outermost frames get none.
func foldStack(stack []api.Frame) (rows []stackRow) {
	for len(stack) > 1 && packageOf(stack[len(stack)-1].Function) == "runtime" {
		stack = stack[:len(stack)-1]
	}
	for len(stack) > 0 {
		n := slices.IndexFunc(stack, func(f api.Frame) bool { return !source.IsLibrary(f.File) })
		if n < 0 {
			n = len(stack)
		}
		if n == 0 || len(rows) == 0 {
			rows = append(rows, stackRow{Frame: stack[0]})
			stack = stack[1:]
		} else {
			rows = append(rows, stackRow{Summary: summarize(stack[:n])})
			stack = stack[n:]
		}
	}
	return rows
}

// summarize counts some frames, and names their first packages.
func summarize(frames []api.Frame) string {
	const maxPackages = 3
	var packages []string
	for _, frame := range frames {
		if name := packageOf(frame.Function); !slices.Contains(packages, name) {
			packages = append(packages, name)
		}
	}
	if len(packages) > maxPackages {
		packages = append(packages[:maxPackages], "…")
	}
	return render.Count(len(frames), "frame") + " in " + strings.Join(packages, ", ")
}

// packageOf returns the import path in the name of a function.
func packageOf(function string) string {
	dir, last := path.Split(function)
	name, _, _ := strings.Cut(last, ".")
	return dir + strings.ReplaceAll(name, "%2e", ".") // the linker escapes the dots of the path's last element
}
