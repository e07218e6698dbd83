package sandbox

// On Windows, a path can also name a pipe, a device or a file server. This file sorts those out.

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"

	protocol "github.com/rtsearch/rtsearch/agent/sandbox"
	"github.com/rtsearch/rtsearch/internal/permit"
)

const (
	devicePrefix = `\\.\`
	pipePrefix   = devicePrefix + `pipe\`
)

// harmlessWindowsDevices hold no data, so a program may write to them.
var harmlessWindowsDevices = []string{"NUL", "CON", "CONIN$", "CONOUT$"}

// replyAboutFile decides on a hook's question about a path. The text of the reply is a path
// that the call has to use instead, or is empty. The caller holds b.mu.
func (b *Box) replyAboutFile(pid int, w writeCall) (_ decision, text string) {
	path := plainPath(w.path)
	onlyReads := w.question == protocol.MayOpen && w.openFlags&(os.O_WRONLY|os.O_RDWR|os.O_CREATE|os.O_TRUNC) == 0
	if _, isPipe := cutPrefixFold(path, pipePrefix); isPipe {
		return b.checkPipe(w.question, path), ""
	}
	if device, isDevice := deviceOf(path); isDevice {
		if onlyReads || containsFold(harmlessWindowsDevices, device) {
			return proceed, ""
		}
		b.recordRefusal(permit.Refusal{Kind: permit.Write, Target: path})
		return syscall.EACCES, ""
	}
	// This comes before any look at the file, which would itself reach the server.
	if result := b.checkFileServer(fileServerOf(path)); result != proceed {
		return result, ""
	}
	if w.question == mayStartIn {
		return b.checkStart(pid, path), ""
	}

	var stream string
	w.path, stream = cutStream(filepath.Clean(path))
	var file resolvedFile
	result := proceed
	if onlyReads {
		file, _ = b.followVirtualLinks(w.path, resolveOptions{followLast: w.followsLink()}) // only a write can fail there
	} else {
		file, result = b.checkWrite(pid, w)
	}
	if result == proceed && file.redirected {
		return proceed, file.path + stream
	}
	return result, ""
}

// plainPath rewrites an absolute path that has a prefix, or that is meant for the kernel, in its usual form.
// A file's path then starts with a drive or with \\server, and a pipe's or a device's path starts with [devicePrefix].
func plainPath(path string) string {
	if name, ok := cutPrefixFold(path, `\Device\NamedPipe\`); ok {
		return pipePrefix + name
	}
	for _, prefix := range []string{`\\?\`, `\??\`, devicePrefix} {
		rest, ok := strings.CutPrefix(path, prefix)
		if !ok {
			continue
		}
		if share, ok := cutPrefixFold(rest, `UNC\`); ok {
			return `\\` + share
		}
		if len(rest) >= len(`C:\`) && rest[1:3] == `:\` {
			return rest
		}
		return devicePrefix + rest
	}
	if strings.HasPrefix(path, `\`) && !strings.HasPrefix(path, `\\`) {
		return devicePrefix + "GLOBALROOT" + path
	}
	return path
}

// deviceOf returns the name of the device that a result of [plainPath] names, and reports whether it names one.
// A path below a volume's id, as a junction can hold, names a file.
func deviceOf(path string) (device string, _ bool) {
	device, isDevice := strings.CutPrefix(path, devicePrefix)
	volume, isVolume := cutPrefixFold(device, "Volume{")
	isFile := isVolume && strings.Contains(volume, `\`)
	return device, isDevice && !isFile
}

// fileServerOf returns the [normalizeHost] name of the server in a result of [plainPath], or "" if it has none.
func fileServerOf(path string) string {
	rest, isRemote := strings.CutPrefix(path, `\\`)
	if !isRemote || strings.HasPrefix(path, devicePrefix) {
		return ""
	}
	host, _, _ := strings.Cut(rest, `\`)
	return normalizeHost(host)
}

// checkFileServer decides whether the program may reach a server by a path. It needs
// no flag for the servers that hold its own folders. An empty host stands for this machine.
func (b *Box) checkFileServer(host string) decision {
	s := b.sandbox
	_, allowed := s.allowedServers.hosts[host]
	holds := func(dir string) bool { return fileServerOf(dir) == host }
	ownDirs := append([]string{s.dir, s.root, b.files.originalDir}, s.writableDirs...)
	if host == "" || allowed || slices.ContainsFunc(ownDirs, holds) {
		return proceed
	}
	return b.checkForeignServer(host)
}

// cutStream cuts the name of an alternate data stream, with its colon, off a clean path. A stream is a part of its file.
func cutStream(path string) (file, stream string) {
	dir, name := filepath.Split(path)
	name, _, _ = strings.Cut(name, ":")
	return dir + name, path[len(dir+name):]
}

// checkPipe decides on a call that names a pipe, which the box treats as a Unix socket.
// MayCreate says that the program is about to serve the pipe, and any other question that it connects.
func (b *Box) checkPipe(question protocol.Question, path string) decision {
	name := strings.ToLower(path)
	own := b.run.network.ownUnixSockets
	switch {
	case own[name], name == pipePrefix, containsFold(b.sandbox.allowedServers.unixSockets, name):
		return proceed
	case pipeExists(name):
		return b.checkForeignServer(name)
	case question == protocol.MayCreate:
		own[name] = true
		return proceed
	}
	return windows.ERROR_FILE_NOT_FOUND
}

var waitNamedPipe = windows.NewLazySystemDLL("kernel32.dll").NewProc("WaitNamedPipeW")

// pipeExists reports whether some process serves a pipe. It does not connect to the pipe.
func pipeExists(path string) bool {
	const milliseconds = 1
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return false
	}
	isFree, _, err := waitNamedPipe.Call(uintptr(unsafe.Pointer(name)), milliseconds)
	return uint32(isFree) != 0 || !errors.Is(err, windows.ERROR_FILE_NOT_FOUND)
}

// cutPrefixFold is like [strings.CutPrefix] for a prefix in ASCII, and ignores case.
func cutPrefixFold(text, prefix string) (after string, found bool) {
	if len(text) < len(prefix) || !strings.EqualFold(text[:len(prefix)], prefix) {
		return text, false
	}
	return text[len(prefix):], true
}

func containsFold(names []string, name string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
}
