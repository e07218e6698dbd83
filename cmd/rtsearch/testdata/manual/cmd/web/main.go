package main

import "os"

func main() { os.WriteFile("queue", []byte("zq-marmalade"), 0o666) }
