package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"go/parser"
	"go/printer"
	"go/token"
	"html/template"
	"os"
	"path/filepath"
	"strings"

	"github.com/mikefarah/yq/v4/pkg/yqlib"
)

// formatGo parses and prints net/http's server.go.
func formatGo(times int) func() {
	src := must(os.ReadFile(filepath.Join(os.Getenv("GOROOT"), "src/net/http/server.go")))
	return func() {
		for range times {
			fset := token.NewFileSet()
			file := must(parser.ParseFile(fset, "server.go", src, parser.ParseComments))
			check(printer.Fprint(new(bytes.Buffer), fset, file))
		}
	}
}

type product struct {
	ID          int               `json:"id"`
	Name        string            `json:"name"`
	Link        string            `json:"link"`
	Description string            `json:"description"`
	Tags        []string          `json:"tags"`
	Details     map[string]string `json:"details"`
	Price       float64           `json:"price"`
}

// catalogue returns the same 200 products each time. Some of their words need escaping in HTML or JSON.
func catalogue() []product {
	words := strings.Fields(`copper kettle teapot <new> strainer "classic" porcelain & saucer dishwasher-safe größer handle with the for`)
	phrase := func(seed, n int) string {
		var picked []string
		for i := range n {
			picked = append(picked, words[(seed*7+i*i*3+i)%len(words)])
		}
		return strings.Join(picked, " ")
	}
	products := make([]product, 200)
	for i := range products {
		products[i] = product{
			ID: i, Name: phrase(i, 3), Link: fmt.Sprintf("https://shop.example/products/%d?from=list", i),
			Description: phrase(i+1, 10+i%40), Tags: strings.Fields(phrase(i+2, 4)), Price: float64(i) * 1.25,
			Details: map[string]string{"material": phrase(i, 1), "manufacturer": phrase(i+3, 2), "care": phrase(i+4, 6)},
		}
	}
	return products
}

const pageTemplate = `<html><body><h1>{{len .}} products</h1>{{range .}}
<article id="product-{{.ID}}" title="{{.Name}}">
  <h2><a href="{{.Link}}&name={{.Name}}">{{.Name}}</a></h2>
  <p class="description">{{.Description}}</p>
  <ul>{{range .Tags}}<li>{{.}}</li>{{end}}</ul>
  <dl>{{range $key, $value := .Details}}<dt>{{$key}}</dt><dd>{{$value}}</dd>{{end}}</dl>
  <button onclick="add({{.Name}})">{{printf "%.2f" .Price}}</button>
</article>{{end}}</body></html>`

// renderPage parses an HTML template, and renders the catalogue with it.
func renderPage(times int) func() {
	products := catalogue()
	return func() {
		for range times {
			check(must(template.New("page").Parse(pageTemplate)).Execute(new(bytes.Buffer), products))
		}
	}
}

// roundTripJSON encodes the catalogue, and decodes it both into structs and into maps.
func roundTripJSON(times int) func() {
	products := catalogue()
	return func() {
		for range times {
			data := must(json.Marshal(products))
			check(json.Unmarshal(data, new([]product)))
			check(json.Unmarshal(data, new(any)))
		}
	}
}

// queryYAML runs a yq expression on the catalogue.
func queryYAML(times int) func() {
	const query = `.[] | select(.price > 20) | .name |= upcase | .summary = .name + ": " + (.tags | join(", ")) | del(.id)`
	yqlib.InitExpressionParser()
	preferences := yqlib.NewDefaultYamlPreferences()
	evaluate := func(expression, input string) string {
		return must(yqlib.NewStringEvaluator().Evaluate(expression, input, yqlib.NewYamlEncoder(preferences), yqlib.NewYamlDecoder(preferences)))
	}
	// JSON is valid YAML, and this expression converts it to the usual block style.
	document := evaluate(`... style=""`, string(must(json.Marshal(catalogue()))))
	return func() {
		for range times {
			evaluate(query, document)
		}
	}
}
