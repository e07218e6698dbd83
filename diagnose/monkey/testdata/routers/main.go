// Routers has the routes of chi and gin, below a handler that routes by hand.
package main

import (
	"net/http"
	"strings"

	"github.com/gin-gonic/gin"
	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"
)

func main() {
	g := gin.New()
	g.Use(gin.Recovery())
	g.Group("/gin").GET("/users/:name", func(c *gin.Context) {
		_ = c.Param("name")[:1]
		_ = 10 / len(c.DefaultQuery("sort", "name")) // want panic invalid-input
	})
	g.POST("/gin/users", func(c *gin.Context) {
		var user struct {
			Age int `form:"age"`
		}
		if c.ShouldBind(&user) == nil {
			_ = make([]byte, min(user.Age, 1)) // want panic invalid-input
		}
	})

	c := chi.NewRouter()
	c.Use(middleware.Recoverer)
	c.Route("/chi/{team}", func(c chi.Router) {
		c.With(middleware.NoCache).Put("/members/{id:[0-9]+}", func(_ http.ResponseWriter, r *http.Request) {
			_ = "abc"[:len(chi.URLParam(r, "id"))] // want panic invalid-input
		})
		c.HandleFunc("/any", func(http.ResponseWriter, *http.Request) {})
	})
	c.Handle("/gin/*", g)
	c.Get("/", func(w http.ResponseWriter, _ *http.Request) {
		w.Write([]byte(`<html><a href=/hand/fine>1</a><a href=/hand/broken>2</a>`))
	})
	c.Get("/hand/*", func(_ http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "broken") {
			panic(r) // want panic none
		}
	})
	http.ListenAndServe("0.0.0.0:0", c)
}
