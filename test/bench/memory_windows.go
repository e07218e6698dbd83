package main

import "os/exec"

// peakMegabytes is left out here, because Windows reports no memory for a process that has ended.
func peakMegabytes(*exec.Cmd) int64 { panic("measuring memory needs Unix") }
