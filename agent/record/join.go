package record

import (
	"unsafe"

	"github.com/rtsearch/rtsearch/agent/rt"
)

// These variables are set once, by [Join].
var (
	file      *File
	process   uint32  // the number of this process in the record
	program   uint16  // the index of its executable in [File.Programs]
	codeStart uintptr // the address of the executable's code
)

// Join starts to record this process, whose code lies between two addresses. The runtime
// calls it before any other package is initialised.
func Join(f *File, start, end uintptr, args []string) {
	// Two builds of one program can have the same table, but then their code differs.
	i, ok := f.addProgram(rt.SiteTable, 0, uint64(end-start))
	if !ok {
		return
	}
	file, program, codeStart = f, i, start
	process = uint32(rt.AtomicAdd(&f.Processes, 1))
	Tick(nanotime())

	const maxArguments = 128
	var parts [2 * maxArguments]string
	args = args[:min(len(args), maxArguments)]
	for i, arg := range args {
		parts[2*i], parts[2*i+1] = arg, "\x00"
	}
	addValue(here(), Header{Kind: Process}, "", parts[:2*len(args)]...)
}

// AddPlugin adds the site table of a plugin that the process has loaded.
func AddPlugin(table string) {
	if On() {
		file.addProgram(table, uint64(program)+1, 0)
	}
}

// addProgram returns the index of a program in f.Programs, and first adds it unless another process has done so.
func (f *File) addProgram(table string, host, codeSize uint64) (_ uint16, ok bool) {
	hash := rt.Mix(rt.Mix(hashWords(table), host), codeSize) | 1
	for i := range f.Programs {
		p := &f.Programs[i]
		if p.Hash == 0 && rt.CompareAndSwap(&p.Hash, 0, hash) {
			p.Host = host
			stored := rt.StoreString(f.Tables[:], &f.TablesUsed, table)
			rt.Barrier() // no reader may see the span before it sees the table
			p.Table = stored
		}
		if p.Hash == hash {
			return uint16(i), true
		}
	}
	noteSkipped(&f.Unrecorded)
	return 0, false
}

// hashWords is like [rt.MixString], but eight times as quick. It leaves out the last few bytes of s.
func hashWords(s string) uint64 {
	hash := uint64(len(s))
	for ; len(s) >= 8; s = s[8:] {
		var word uint64
		copy((*[8]byte)(unsafe.Pointer(&word))[:], s)
		hash = rt.Mix(hash, word)
	}
	return hash
}
