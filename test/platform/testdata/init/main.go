// Init is the first process of the emulated machine. It runs one command, says how that has ended, and turns
// the machine off. The file /command has the folder to run in and then the arguments, each on a line.
package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"strings"

	"golang.org/x/sys/unix"
)

func main() {
	mount("proc", "/proc")
	mount("devtmpfs", "/dev")
	check(os.MkdirAll("/tmp", 0o777))
	startLoopback()

	command, err := os.ReadFile("/command")
	check(err)
	lines := strings.Split(string(command), "\n")
	cmd := exec.Command(lines[1], lines[2:]...)
	cmd.Dir = lines[0]
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	check(cmd.Start())
	status := reapUntil(cmd.Process.Pid)
	fmt.Println("init: exit status", status.ExitStatus())

	check(unix.IoctlSetInt(unix.Stdout, unix.TCSBRK, 1)) // this waits until the console has sent everything
	check(unix.Reboot(unix.LINUX_REBOOT_CMD_POWER_OFF))
}

func mount(fileSystem, dir string) {
	check(os.MkdirAll(dir, 0o777))
	check(unix.Mount(fileSystem, dir, fileSystem, 0, ""))
}

// startLoopback turns on the only network interface, on which daemons listen.
func startLoopback() {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
	check(err)
	defer unix.Close(socket)
	request, err := unix.NewIfreq("lo")
	check(err)
	request.SetUint16(unix.IFF_UP)
	check(unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request))
}

// reapUntil reaps all children, among them the orphans that init inherits, until one process has ended.
func reapUntil(pid int) (status unix.WaitStatus) {
	for {
		ended, err := unix.Wait4(-1, &status, 0, nil)
		if err != unix.EINTR {
			check(err)
		}
		if ended == pid {
			return status
		}
	}
}

// check ends init at an error. The kernel then panics, which ends the emulator.
func check(err error) {
	if err != nil {
		log.Fatal("init: ", err)
	}
}
