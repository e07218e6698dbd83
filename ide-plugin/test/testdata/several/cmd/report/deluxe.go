//go:build deluxe

package main

func init() { edition = "deluxe" }
