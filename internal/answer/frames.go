package answer

import (
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/agent/record"
	"github.com/rtsearch/rtsearch/agent/rt"
	"github.com/rtsearch/rtsearch/instrument/match"
	"github.com/rtsearch/rtsearch/instrument/site"
	"github.com/rtsearch/rtsearch/internal/recordfile"
)

// This file picks, from the stack of an entry, the frame that a developer would open.

// callerStack returns the stack of an entry from the call in scope that has led to it. If no frame
// is in scope, the stack starts at the nearest frame of a dependency, and outside is true.
func (ix *index) callerStack(e *entry) (stack []match.Frame, outside bool) {
	stack = ix.Stack(e)
	inScope := func(f match.Frame) bool { return ix.isInScope(e, f) }
	// The program's own writer only passes on what its caller has made. A panic in it is its own.
	isOwnCall := func(f match.Frame) bool { return inScope(f) && (e.Kind == record.Panic || !isWriteMethod(f.Function)) }
	for _, accept := range []func(match.Frame) bool{isOwnCall, inScope} {
		if i := slices.IndexFunc(stack, accept); i >= 0 {
			return stack[i:], false
		}
	}
	if i := slices.IndexFunc(stack, func(f match.Frame) bool { return !onlyPassesOn(f.Function) }); i >= 0 {
		return stack[i:], true
	}
	return nil, true
}

// isInScope reports whether a frame of an entry's program is in scope, and is no part of a basic package.
func (ix *index) isInScope(e *entry, frame match.Frame) bool {
	pkg, _ := splitFunction(frame.Function)
	return ix.Program(e).Table.InScope(frame.File) && !isBasic(pkg)
}

// isWriteMethod reports whether a function is a method of a writer, such as a wrapper of an http.ResponseWriter.
func isWriteMethod(function string) bool {
	_, name := splitFunction(function)
	return strings.Contains(name, ".") &&
		slices.Contains([]string{"Write", "write", "WriteString", "WriteHeader", "ReadFrom", "Flush"}, rt.BaseName(name))
}

// splitFunction returns the import path in the name of a function, and the rest of the name.
func splitFunction(function string) (pkg, name string) {
	slash := strings.LastIndexByte(function, '/') + 1
	last, name, _ := strings.Cut(function[slash:], ".")
	return function[:slash] + last, name
}

// isBasic reports whether a package is one of the standard packages that make, carry
// or log a text for their callers. Their insides are never an answer, even with --scope all.
func isBasic(pkg string) bool {
	root, _, _ := strings.Cut(pkg, "/")
	return slices.Contains([]string{
		"bufio", "bytes", "errors", "fmt", "internal", "io", "log", "os", "reflect", "runtime", "strconv", "strings", "sync", "syscall",
	}, root)
}

// onlyPassesOn reports whether a function of a dependency is never the reason for a text.
func onlyPassesOn(function string) bool {
	pkg, name := splitFunction(function)
	root, _, _ := strings.Cut(pkg, "/")
	isStandard := isBasic(pkg) || slices.Contains([]string{"compress", "encoding", "html", "text"}, root) || pkg == "crypto/tls"
	isLogger := slices.ContainsFunc(strings.Split(pkg, "/"), func(element string) bool {
		return strings.HasSuffix(element, "log") || element == "zap" || element == "logrus" || element == "logr"
	})
	return isStandard || isLogger || isWriteMethod(function) || rt.BaseName(name) == "logf" || function == "net/http.Error"
}

// startedBy returns the nearest frame in scope that has registered the handler
// of an entry's goroutine, or has started the goroutine or one of its ancestors.
func (ix *index) startedBy(e *entry) *match.Frame {
	const maxGenerations = 16 // a damaged record may have a cycle
	starts := ix.byKind[record.Start]
	for range maxGenerations {
		i := slices.IndexFunc(starts, func(start *entry) bool { return start.ID == e.Start })
		if i < 0 {
			break
		}
		e = starts[i]
		if stack, outside := ix.callerStack(e); !outside {
			return &stack[0]
		}
	}
	return nil
}

// dropBasicSites removes the entries that the probes of basic packages have made.
func dropBasicSites(r *recordfile.Record) {
	basic := make(map[site.ID]bool) // by the first id of each package
	for _, program := range r.Programs() {
		for _, p := range program.Table.Packages() {
			if isBasic(p.Path) {
				basic[site.FirstID(p.Path)] = true
			}
		}
	}
	r.Entries = slices.DeleteFunc(r.Entries, func(e entry) bool {
		hasSite := e.Kind == record.Value || e.Kind == record.Constants || e.Kind == record.Error
		return hasSite && basic[site.ID(e.ID-e.ID%site.MaxPerPackage)]
	})
}
