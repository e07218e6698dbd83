// Stuck has a thread that no debugger can stop. After a line of input, that thread
// waits in vfork for a child, which waits for another line.
package main

/*
#include <unistd.h>

static void stick(void) {
	char c;
	read(0, &c, 1);
	if (vfork() == 0) {
		write(1, "stuck\n", 6);
		read(0, &c, 1);
		_exit(0);
	}
}
*/
import "C"

import "fmt"

var prefix = "plum-"

func main() {
	fmt.Println("ready")
	C.stick()
	fmt.Println(prefix + "42")
}
