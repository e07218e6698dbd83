package main

import (
	"bytes"
	"fmt"
	"os"
	"time"
)

// A fileShape is a kind of generated Go file: a prefix, many numbered items, and a suffix.
type fileShape struct {
	name           string
	prefix, suffix string
	itemFormat     string // a format for Printf, which gets the item's number
}

var fileShapes = []fileShape{
	{
		name:       "functions",
		itemFormat: "func f%[1]d(a, b string) string {\n\tif a == \"case %[1]d\" {\n\t\treturn a + b\n\t}\n\treturn name\n}\n",
	},
	{
		name:       "table",
		prefix:     "var table = []struct{ key, text string }{\n",
		itemFormat: "\t{\"key %[1]d\", \"the text of entry %[1]d, which a tool has made\"},\n",
		suffix:     "}\n",
	},
	{
		name:       "one line",
		prefix:     "var list = []string{",
		itemFormat: `"the text of entry %d", `,
		suffix:     "}\n",
	},
	{
		name:       "one function",
		prefix:     "func fill(m map[string]string) {\n",
		itemFormat: "\tm[\"the key of entry %d, which a tool has made\"] = name\n",
		suffix:     "}\n",
	},
}

// generate returns a main package of this shape that is about size bytes long.
func (s fileShape) generate(size int) []byte {
	var src bytes.Buffer
	src.WriteString("package main\n\nvar name = \"x\"\n\nfunc main() {}\n\n")
	src.WriteString(s.prefix)
	for i := 0; src.Len() < size; i++ {
		fmt.Fprintf(&src, s.itemFormat, i)
	}
	src.WriteString(s.suffix)
	return src.Bytes()
}

// rewrite measures the time and memory that it takes to add probes to generated files.
// To leave out the compiler, it runs BenchmarkFile from the rewriter's tests.
func (b *bench) rewrite() {
	printHeader("Generated file", "Time, 1 MB", "10 MB", "Ratio", "Memory, 1 MB", "10 MB", "Ratio")
	testBinary := b.buildOnce("rewriter", "./instrument/internal/rewrite", "go", "-C", b.rootDir, "test", "-c")
	measure := func(src []byte) (took time.Duration, megabytes int64) {
		file := b.tempPath("generated.go")
		check(os.WriteFile(file, src, 0o666))
		cmd := command(b.rootDir, testBinary, "-test.run=^$", "-test.bench=^BenchmarkFile$", "-test.benchtime=1x", "-file", file)
		took = timeRun(cmd)
		return took, peakMegabytes(cmd)
	}
	for _, shape := range fileShapes {
		smallTime, smallMemory := measure(shape.generate(1 << 20))
		largeTime, largeMemory := measure(shape.generate(10 << 20))
		printRow(shape.name, smallTime, largeTime, ratio(largeTime, smallTime),
			fmt.Sprint(smallMemory, " MB"), fmt.Sprint(largeMemory, " MB"), float64(largeMemory)/float64(smallMemory))
	}
}
