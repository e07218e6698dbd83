module example.com/unprobed

go 1.25
