package mcp

// This file chooses what to show of some variables, within a limit of bytes.

import (
	"context"
	"go/token"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/daemon"
	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/internal/answer"
	"github.com/rtsearch/rtsearch/internal/lazy"
	"github.com/rtsearch/rtsearch/internal/render"
	"github.com/rtsearch/rtsearch/internal/source"
)

// A variable is a variable or an expression that is to be shown.
type variable struct {
	api.Variable
	isNear bool // the source that leads to the paused line names it
}

// nearWeight is how many times more room a variable gets if it is near.
const nearWeight = 4

// identifier matches a name in Go source.
var identifier = lazy.Regexp(`[\pL_][\pL\pN_]*`)

// locals returns the variables of a frame. It reads those that are near in full, and leaves out the workings of the standard library.
func (p *program) locals(ctx context.Context, stop *api.Stop, frame int) ([]variable, error) {
	scope := api.Scope{Frame: &frame}
	var listed []api.Variable
	if err := p.Call(ctx, api.MethodLocals, scope, &listed); err != nil {
		return nil, err
	}
	if frame >= len(stop.Frames) {
		return nil, misusef("Another client has moved %s on. Call wait.", p.name)
	}
	near := namesNear(stop.Frames[frame])
	variables := make([]variable, len(listed))
	for i, v := range listed {
		isNear := slices.Contains(near, v.Name)
		var full api.Variable
		if isNear && isCut(v.Structure) && p.Call(ctx, api.MethodEval, api.EvalParams{Expr: v.Name, Scope: scope}, &full) == nil {
			v.Structure = full.Structure
		}
		if v.Structure != nil {
			dropInternals(v.Structure, stop.Frames)
			v.Value = daemon.FormatValue(v.Structure)
		}
		variables[i] = variable{v, isNear}
	}
	return variables, nil
}

// namesNear returns the names on the line of a frame, and on the lines that lead to it.
func namesNear(frame api.Frame) []string {
	const before = 7
	lines := source.ReadLines(frame.File)
	end := min(frame.Line, len(lines))
	return identifier().FindAllString(strings.Join(lines[max(0, end-before-1):end], "\n"), -1)
}

// isCut reports whether the daemon has left out any part of a value, which may be nil.
func isCut(v *api.Value) bool {
	return v != nil && (v.Omitted > 0 || slices.ContainsFunc(partsOf(v), isCut))
}

// dropInternals removes the unexported and the zero fields from the standard library's large structs, such as a request.
func dropInternals(v *api.Value, stack []api.Frame) {
	if len(v.Fields) > 0 && isStandard(v.Type, stack) && (v.Omitted > 0 || sizeOf(v) > minWidth) {
		dropFields(v, func(f api.Field) bool { return !token.IsExported(f.Name) || isZero(f.Value) })
	}
	for _, part := range partsOf(v) {
		dropInternals(part, stack)
	}
}

// isStandard reports whether a type is from the standard library, whose import paths have no dot in
// their first element. The path of the user's own module need not have one either, but their frames tell it.
func isStandard(typeName string, stack []api.Frame) bool {
	root := importRoot(strings.TrimLeft(typeName, "*"))
	isUsers := func(f api.Frame) bool { return importRoot(f.Function) == root && !source.IsLibrary(f.File) }
	return token.IsIdentifier(root) && root != "main" && !slices.ContainsFunc(stack, isUsers)
}

// importRoot returns the first element of the import path in the name of a type or a function.
func importRoot(name string) string {
	name, _, _ = strings.Cut(name, "[") // A type argument has a path of its own.
	root, _, hasSlash := strings.Cut(name, "/")
	if !hasSlash {
		root, _, _ = strings.Cut(name, ".")
	}
	return root
}

// writeVariables writes some variables in about limit bytes. The short values leave their room to the long ones.
func (c *call) writeVariables(variables []variable, secrets *answer.Secrets, limit int) {
	if len(variables) == 0 {
		return
	}
	c.data.Printf("Variables:\n")
	// If some must be left out, it is those that are not near.
	variables = slices.Concat(
		slices.DeleteFunc(slices.Clone(variables), func(v variable) bool { return !v.isNear }),
		slices.DeleteFunc(slices.Clone(variables), func(v variable) bool { return v.isNear }))
	share := largestShare(limit, func(share int) (size int) {
		for _, v := range variables {
			size += len(v.Name) + min(len(v.Value), v.width(share))
		}
		return size
	})
	size := 0
	for i, v := range variables {
		// A value may run over its width a little. That must not cost the others their place.
		if left := len(variables) - i; share == minWidth && size > limit && left > 1 {
			c.data.Printf("  … and %d more\n", left)
			return
		}
		line := render.Escape(v.Name) + " = " + v.format(v.width(share), secrets)
		c.data.Printf("  %s\n", strings.ReplaceAll(line, "\n", "\n  "))
		size += len(line)
	}
}

// width returns how many bytes the value may take, given the share of a variable that is not near.
func (v *variable) width(share int) int {
	if v.isNear {
		return nearWeight * share
	}
	return share
}

// format returns the value in about width bytes. The program's texts are in quotes there, so any line break is the daemon's.
func (v *variable) format(width int, secrets *answer.Secrets) string {
	text := v.Value
	if len(text) > width && v.Structure != nil {
		shorten(v.Structure, width, secrets.Hide)
		text = daemon.FormatValue(v.Structure)
	}
	return clip(render.EscapeLines(secrets.Hide(text)), 2*width)
}
