// Front prints what the service at the URL in its argument answers. With further arguments, it only gets those paths.
package main

import (
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/url"
	"os"
	"strings"
)

var base = os.Args[1]

func main() {
	if paths := os.Args[2:]; len(paths) > 0 {
		for _, path := range paths {
			fmt.Println(get(path))
		}
		return
	}
	var count struct{ Label string }
	json.Unmarshal([]byte(get("/count")), &count)
	fmt.Printf("Stock: %s\n", count.Label)
	fmt.Println(fmt.Errorf("no price: %s", get("/missing")))
	fmt.Printf("All that the warehouse has to say is: %s\n", get("/short"))
	get("/draft")
	fmt.Printf("%s\n", get("/final"))
	fmt.Println(check(http.Get(base + "/header")).Header.Get("Remark"))

	check(http.Post(base+"/notes/posted", "text/plain", strings.NewReader("a lorry is waiting at the gate")))
	check(http.Get(base + "/log?line=" + url.QueryEscape("the front has opened its doors")))
	check(http.PostForm(base+"/log", url.Values{"line": {"the front is closing for lunch"}}))
	for _, path := range []string{"/packed", "/key", "/notes/door", "/notes/state", "/notes/nullable", "/notes/long", "/notes/literal"} {
		fmt.Println(get(path))
	}
}

func get(path string) string {
	response := check(http.Get(base + path))
	defer response.Body.Close()
	return string(check(io.ReadAll(response.Body)))
}

func check[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
