package main

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
)

func main() {
	data := bytes.Repeat([]byte("sloe-4 s\n"), 10<<20/9)
	out, copied := bufio.NewWriter(io.Discard), make([]byte, 4)
	for len(data) > 0 {
		var line []byte
		line, data, _ = bytes.Cut(data, []byte("\n"))
		line[0] = 'S'
		fmt.Fprintln(out, len(line))
		copied = append(copied, line...)
		binary.BigEndian.PutUint32(copied, uint32(len(copied)))
		io.Discard.Write(copied)
	}
	fmt.Println(len(copied), fmt.Sprint("sloe-", 6*7))
}
