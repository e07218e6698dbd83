// Markup puts what a page must not obey into its values, its source and its name.
package main

import (
	"fmt"
	"os"
	"os/exec"
)

func main() {
	text := "</script><img src=x onerror=alert(1)>" + os.Args[1] + "</pre><h1>\u202e" // </pre><script>alert(2)</script>
	fmt.Println(text)
	if len(os.Args) == 2 {
		child := exec.Command(os.Args[0], os.Args[1], "child")
		child.Run()
	} else {
		fmt.Printf("<i>%s</i>\n", os.Args[1])
	}
}
