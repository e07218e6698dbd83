module example.com/fullscreen

go 1.25
