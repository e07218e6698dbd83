package p

import "example.com/web"

type user struct{ Name string }

func (*user) Handle() {}

var current *user

func next() int

func leaving(c *web.Context, u user, list []user) {
	c.JSON(list)
	c.JSON(u)
	c.JSON(web.Map{"list": list, "user": &user{}})
	c.Log(current)
	defer c.JSON(current)
	web.Render(current, next())
}

func filled(c *web.Context, name *string, dest []any) (int, error) {
	var u user
	c.JSON(&u)
	if err := c.Bind(&u); err != nil {
		c.Scan(dest...)
	}
	for c.Bind(current) == nil {
	}
	return c.Scan(name)
}

func jumps(c *web.Context) {
	goto end
	c.Bind(current)
end:
}

func noSites(c *web.Context, list []user, numbers []int, args []any) {
	c.JSON(c)
	c.JSON(numbers)
	c.Log(args...)
	web.Serve(current)
	web.Filter(list)
}
