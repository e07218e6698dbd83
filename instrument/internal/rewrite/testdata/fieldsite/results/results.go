package p

import "example.com/web"

func kept(c *web.Context) ([][]string, error) {
	form := c.Form()
	for range c.Form() {
		clear(form)
	}
	return c.Rows()
}

func notKept(c *web.Context) {
	c.Form()
	_, _ = c.Rows()
	_ = len(c.Form())
	clear(c.Form()["a"])
	c.JSON(c.Form())
}
