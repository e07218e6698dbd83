// Life makes the text "plum", and then ends, waits or passes the text on, as its first argument says.
package main

import (
	"fmt"
	"net/textproto"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"
	"unsafe"
)

func main() {
	text := strings.ToLower("PLUM") // the origin
	switch os.Args[1] {
	case "panic":
		panic(len(text))
	case "exit":
		os.Exit(3)
	case "kill":
		killSelf()
	case "wait":
		time.Sleep(time.Hour)
	case "crowd":
		var all sync.WaitGroup
		for range 50 {
			all.Go(func() {
				for range 20000 {
					keep(text)
				}
			})
		}
		all.Wait()
	case "children":
		exec.Command(os.Args[0], "exit").Run()
		exec.Command(os.Args[2], "<"+text+">").Run()
	case "header":
		textproto.MIMEHeader{}.Set("x-fruit", text)
	case "unreadable":
		mapped := mapUnreadable(2 * os.Getpagesize())
		for _, address := range []uintptr{1 << 12, ^uintptr(0) - 64} {
			for range 2 { // the second time, the agent knows the region
				keep(unsafe.String(*(**byte)(unsafe.Pointer(&address)), 24))
			}
		}
		typeAlone := any(os.Args[0])
		(*[2]unsafe.Pointer)(unsafe.Pointer(&typeAlone))[1] = nil
		if typeAlone == nil {
			return
		}
		defer func() { fmt.Println(size(mapped), recover()) }()
		panic("own")
	}
}

func keep(string) {}

func size(b []byte) int { return len(b) }
