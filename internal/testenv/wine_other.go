//go:build !windows

package testenv

func onWine() bool { return false }
