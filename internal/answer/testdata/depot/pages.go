package main

import (
	"compress/gzip"
	"embed"
	"encoding/json"
	"fmt"
	"html/template"
	"io"
	"net"
	"net/http"
	"os"
	"strings"
	texttemplate "text/template"
)

//go:embed pages
var pages embed.FS

//go:embed data/banner.txt
var banner string

const receipt = `Receipt
for {{.}} pallets, with thanks
`

func showPages() {
	var words map[string]string
	check(json.Unmarshal(must(os.ReadFile("data/en.json")), &words))
	functions := template.FuncMap{"t": func(key string) string { return words[key] }}
	page := template.Must(template.New("").Funcs(functions).ParseFS(pages, "pages/*.html"))
	compressed := gzip.NewWriter(io.Discard)
	check(page.ExecuteTemplate(compressed, "stock.html", map[string]any{"Free": 14, "Owner": "Smith & Sons"}))
	check(compressed.Close())

	check(texttemplate.Must(texttemplate.New("").Parse(receipt)).Execute(os.Stdout, 12))
	check(texttemplate.Must(texttemplate.ParseFiles("data/letter.tmpl")).Execute(os.Stdout, 3))
	check(texttemplate.Must(texttemplate.New("").Parse("{{.}} crates are on")).Execute(os.Stdout, 6071)) // as in the letter
	fmt.Print(banner)
}

func showData() {
	var words map[string]string
	check(json.Unmarshal(must(os.ReadFile("data/en.json")), &words))
	goods := strings.Split(string(must(os.ReadFile("data/goods.csv"))), "\r\n")
	item, _, _ := strings.Cut(goods[2], ",")
	town := os.Getenv("DEPOT_TOWN")
	amount := fmt.Sprint(len(goods) * 111)
	fmt.Println(strings.NewReplacer("{n}", amount, "{item}", item, "{town}", town).Replace(words["shipped"]))
	fmt.Println(strings.ReplaceAll(words["code"], "{code}", os.Getenv("DEPOT_TOKEN")))
	showBerth()
}

func serve() {
	mux := http.NewServeMux()
	mux.Handle("/lost", http.NotFoundHandler())
	mux.HandleFunc("/hello", func(w http.ResponseWriter, r *http.Request) {
		w.Header()["X-Depot"] = []string{"cold storage wing"}
		fmt.Fprintf(w, "welcome driver %s", r.Header.Get("X-Badge"))
	})
	mux.Handle("/data/", http.FileServer(http.Dir(".")))
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	go http.Serve(listener, mux)
	for _, path := range []string{"/lost", "/hello", "/data/rules.txt"} {
		request := must(http.NewRequest("GET", "http://"+listener.Addr().String()+path, nil))
		request.Header.Set("X-Badge", strings.Repeat("b4dge", 2))
		response := must(http.DefaultClient.Do(request))
		must(io.Copy(io.Discard, response.Body))
	}

	// This server is not of package http, so only the client can know its header.
	raw := must(net.Listen("tcp", "127.0.0.1:0"))
	go func() {
		conn := must(raw.Accept())
		must(conn.Read(make([]byte, 4096)))
		fmt.Fprintf(conn, "HTTP/1.1 204 OK\r\nSet-Cookie: pass=%s\r\n\r\n", strings.Repeat("c00k", 3))
	}()
	fmt.Println("the gatehouse has issued", must(http.Get("http://"+raw.Addr().String())).Header.Get("Set-Cookie"))
}
