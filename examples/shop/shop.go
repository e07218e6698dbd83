package main

import (
	"database/sql"
	"embed"
	"errors"
	"html/template"
	"io"
	"log"
	"net/http"
	"strconv"
	"strings"
)

//go:embed templates
var templateFiles embed.FS

type shop struct {
	store    *Store
	locales  map[string]Locale
	template *template.Template
}

// A page is a reply, and what the template is given.
type page struct {
	status   int
	Locale   Locale
	Notice   string
	Products []Product
}

func newShop(store *Store) (_ http.Handler, err error) {
	s := &shop{store: store}
	if s.locales, err = loadLocales(); err != nil {
		return nil, err
	}
	if s.template, err = template.ParseFS(templateFiles, "templates/page.html"); err != nil {
		return nil, err
	}
	mux := http.NewServeMux()
	mux.Handle("GET /{$}", s.handle(s.list))
	mux.Handle("GET /products/{slug}", s.handle(s.product))
	mux.Handle("POST /products/{slug}/orders", s.handle(s.order))
	return mux, nil
}

func (s *shop) list(r *http.Request, p *page) (err error) {
	p.Products, err = s.store.Search(r.Context(), r.FormValue("q"))
	return err
}

func (s *shop) product(r *http.Request, p *page) error {
	product, err := s.store.Product(r.Context(), r.PathValue("slug"))
	if err == nil {
		p.Products = []Product{product}
	}
	return err
}

func (s *shop) order(r *http.Request, p *page) error {
	quantity, err := strconv.Atoi(r.FormValue("quantity"))
	if err != nil || quantity < 1 {
		p.status, p.Notice = http.StatusBadRequest, p.Locale["order.bad_quantity"]
		return s.product(r, p)
	}
	switch number, err := s.store.Order(r.Context(), r.PathValue("slug"), quantity); {
	case errors.Is(err, errTooFew):
		p.status, p.Notice = http.StatusConflict, p.Locale.Count("order.too_many", quantity)
	case err != nil:
		return err
	default:
		p.Notice = p.Locale.Count("order.placed", number)
	}
	return s.product(r, p)
}

// handle makes a handler of a function that fills in a page.
func (s *shop) handle(fill func(*http.Request, *page) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		p := &page{status: http.StatusOK, Locale: s.locale(r)}
		err := fill(r, p)
		if errors.Is(err, sql.ErrNoRows) {
			p.status, p.Notice, err = http.StatusNotFound, p.Locale["product.unknown"], nil
		}
		var body strings.Builder // so that a failure sends no half page
		if err == nil {
			err = s.template.Execute(&body, p)
		}
		if err != nil {
			log.Printf("%s %q: %v", r.Method, r.URL.Path, err)
			http.Error(w, "Something went wrong.", http.StatusInternalServerError)
			return
		}
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.WriteHeader(p.status)
		_, _ = io.WriteString(w, body.String())
	}
}
