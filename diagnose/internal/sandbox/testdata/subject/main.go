// Subject is the program that the sandbox's tests run. Each of its arguments is an action: a verb and up to two
// operands, with "|" between them, in which environment variables are expanded. For each action it prints one
// line: "ok", a result, or "failed" and the error.
package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

func main() {
	for _, action := range os.Args[1:] {
		words := append(strings.Split(os.ExpandEnv(action), "|"), "", "")
		result, err := perform(words[0], words[1], words[2])
		if err != nil {
			result = fmt.Sprint("failed: ", err)
		} else if result == "" {
			result = "ok"
		}
		fmt.Println(result)
	}
}

// perform performs one action with the operands a and b. Most actions have no result but their error.
func perform(verb, a, b string) (string, error) {
	switch verb {
	case "read":
		data, err := os.ReadFile(a)
		return string(data[:min(len(data), 20)]), err
	case "count": // counts the regular files below a folder, without following links
		count := 0
		err := filepath.WalkDir(a, func(_ string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() {
				count++
			}
			return err
		})
		return fmt.Sprint(count, " files"), err
	case "root-read":
		_, err := os.OpenInRoot(a, b)
		return "", err
	case "stat":
		info, err := os.Stat(a)
		if err != nil {
			return "", err
		}
		return fmt.Sprint(info.Mode(), " ", info.Size()), nil
	case "write":
		return "", os.WriteFile(a, []byte("new"), 0o666)
	case "patch": // overwrites the start of a file, and keeps the rest
		f, err := os.OpenFile(a, os.O_WRONLY, 0)
		if err == nil {
			_, err = f.WriteString("new")
			f.Close()
		}
		return "", err
	case "remove":
		return "", os.Remove(a)
	case "remove-all":
		return "", os.RemoveAll(a)
	case "mkdir":
		return "", os.MkdirAll(a, 0o777)
	case "rename":
		return "", os.Rename(a, b)
	case "link":
		return "", os.Link(a, b)
	case "symlink":
		return "", os.Symlink(a, b)
	case "truncate":
		return "", os.Truncate(a, 0)
	case "chmod":
		return "", os.Chmod(a, 0o400)
	case "chown":
		return "", os.Chown(a, os.Getuid(), os.Getgid())
	case "touch":
		return "", os.Chtimes(a, time.Unix(1, 0), time.Unix(1, 0))
	case "fchmod":
		f, err := os.Open(a)
		if err != nil {
			return "", err
		}
		return "", f.Chmod(0o400)
	case "root-write", "root-remove", "root-chmod", "root-rename", "root-mkdir", "root-link":
		return "", inRoot(verb, a, b)
	case "sh":
		return "", run(exec.Command("sh", "-c", a))
	case "self": // has a child with an empty environment perform the action "a|b"
		cmd := exec.Command(os.Args[0], a+"|"+b)
		cmd.Env = []string{}
		output, err := cmd.Output()
		return strings.TrimSpace(string(output)), err
	case "start-in": // has a child whose hooks are turned off write the file b, with a as its working folder
		cmd := exec.Command(os.Args[0], "write|"+b)
		cmd.Dir, cmd.Env = a, append(os.Environ(), "RTSEARCH_SANDBOX=")
		return "", run(cmd)
	case "start-in-current": // does the same with a child that inherits the folder
		if err := os.Chdir(a); err != nil {
			return "", err
		}
		return perform("start-in", "", b)
	case "dial":
		return "", dial(a, b)
	case "send": // sends a datagram from a socket that is not connected
		conn, err := net.ListenPacket("udp", "127.0.0.1:0")
		if err == nil {
			to, _ := net.ResolveUDPAddr("udp", a)
			_, err = conn.WriteTo([]byte("x"), to)
		}
		return "", err
	case "send-message": // does the same with sendmsg
		conn, err := net.ListenUDP("udp", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
		if err == nil {
			to, _ := net.ResolveUDPAddr("udp", a)
			_, _, err = conn.WriteMsgUDP([]byte("x"), nil, to)
		}
		return "", err
	case "dial-own": // starts a server, and connects to it
		listener, err := net.Listen(a, b)
		if err != nil {
			return "", err
		}
		defer listener.Close()
		return "", dial(a, listener.Addr().String())
	case "serve": // prints the address of a new server, and waits for one connection
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err == nil {
			fmt.Println(listener.Addr())
			_, err = listener.Accept()
		}
		return "", err
	case "dial-child":
		return "", dialChild()
	case "lookup":
		// No query leaves this resolver, even if the sandbox lets it try.
		resolver := net.Resolver{PreferGo: true, Dial: func(context.Context, string, string) (net.Conn, error) { return nil, errors.New("would query") }}
		_, err := resolver.LookupHost(context.Background(), a)
		return "", err
	case "kill":
		pid, _ := strconv.Atoi(a)
		process, err := os.FindProcess(pid)
		if err != nil {
			return "", err
		}
		return "", process.Kill()
	}
	return "", performForSystem(verb, a, b)
}

// inRoot changes a file through an os.Root, whose system calls name it by the descriptor of its folder.
func inRoot(verb, dir, name string) error {
	root, err := os.OpenRoot(dir)
	switch {
	case err != nil:
		return err
	case verb == "root-write":
		return root.WriteFile(name, []byte("new"), 0o666)
	case verb == "root-remove":
		return root.Remove(name)
	case verb == "root-mkdir":
		return root.Mkdir(name, 0o777)
	case verb == "root-link":
		return root.Link(name, "linked")
	case verb == "root-chmod":
		return root.Chmod(name, 0o400)
	}
	return root.Rename(name, "renamed")
}

func run(cmd *exec.Cmd) error {
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %q", err, output)
	}
	return nil
}

func dial(network, address string) error {
	conn, err := net.Dial(network, address)
	if err != nil {
		return err
	}
	return conn.Close()
}

// dialChild connects to a server in a child whose hooks are turned off, and then kills the child.
func dialChild() error {
	cmd := exec.Command(os.Args[0], "serve", "serve")
	cmd.Env = append(os.Environ(), "RTSEARCH_SANDBOX=")
	output, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		return err
	}
	address, _ := bufio.NewReader(output).ReadString('\n')
	dialErr := dial("tcp", strings.TrimSpace(address))
	killErr := cmd.Process.Kill()
	return errors.Join(dialErr, killErr)
}
