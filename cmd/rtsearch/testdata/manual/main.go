package main

import (
	"fmt"
	"net/http"
	"os"
)

func size(w http.ResponseWriter, _ *http.Request) {
	info, _ := os.Stat("go.mod")
	fmt.Fprint(w, info.Size())
}

func main() {
	fmt.Println("the " + "text")
	http.HandleFunc("GET /size", size)
	http.ListenAndServe("localhost:0", nil)
}
