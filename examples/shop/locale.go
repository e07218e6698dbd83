package main

import (
	"embed"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"
)

//go:embed locales
var localeFiles embed.FS

// A Locale holds the messages of one language, by key.
type Locale map[string]string

func loadLocales() (map[string]Locale, error) {
	locales := make(map[string]Locale)
	for _, language := range []string{"en", "de"} {
		data, err := localeFiles.ReadFile("locales/" + language + ".json")
		if err != nil {
			return nil, err
		}
		var locale Locale
		if err := json.Unmarshal(data, &locale); err != nil {
			return nil, fmt.Errorf("locale %s: %w", language, err)
		}
		locales[language] = locale
	}
	return locales, nil
}

func (s *shop) locale(r *http.Request) Locale {
	if strings.HasPrefix(r.Header.Get("Accept-Language"), "de") && r.FormValue("lang") == "" || r.FormValue("lang") == "de" {
		return s.locales["de"]
	}
	return s.locales["en"]
}

// Count returns a message with n in its gap.
func (l Locale) Count(key string, n int) string {
	return strings.ReplaceAll(l[key], "{n}", strconv.Itoa(n))
}

// Price returns an amount of money as the locale writes it.
func (l Locale) Price(cents int) string {
	return fmt.Sprintf(l["price"], cents/100, cents%100)
}

// Availability says how much of a product there is.
func (l Locale) Availability(p Product) string {
	switch {
	case p.Stock == 0:
		return l["stock.none"]
	case p.Stock < 5:
		return l.Count("stock.low", p.Stock)
	}
	return l["stock.plenty"]
}
