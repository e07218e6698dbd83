package main

import (
	"encoding/base64"
	"fmt"
	"os"
	"strings"
)

// showBerth shows a word of a file that has digits, and an error that is a number.
func showBerth() {
	fmt.Println(strings.Fields(string(must(os.ReadFile("data/berths.txt"))))[1])
	_, err := base64.StdEncoding.DecodeString("@")
	fmt.Println(err)
}
