package main

import (
	"database/sql"
	"runtime"
	"strconv"
	"strings"
)

type shared struct {
	Text   string
	List   []*user
	Labels map[string]any
	Any    any
}

// race hands a struct to a library that does not read it, while another goroutine rewrites all of its fields.
func race() {
	s := &shared{Labels: make(map[string]any)}
	go func() {
		long, list := strings.Repeat("x", 1<<20), make([]*user, 900)
		boxes := []any{&user{Name: long}, &shared{Any: 1}, "a", map[int]string{1: "a"}, &[]uintptr{1, 2, 3, 4, 5, 6}, &long}
		for i := 0; ; i++ {
			s.Text, s.List = long, list
			s.Text, s.List = strconv.Itoa(i), []*user{{Tags: []string{"b"}}}
			s.Any = boxes[i%len(boxes)]
			s.Labels[strconv.Itoa(i)] = boxes[i%len(boxes)]
			if i%100 == 0 {
				s.Labels = make(map[string]any)
			}
		}
	}()
	for i := range 100_000 {
		use(sql.Named("", s).Name)
		if i%2000 == 0 {
			runtime.GC()
		}
	}
	sql.Named("", &shared{List: []*user{{Name: "fig " + strconv.Itoa(99)}}})
}
