module example.com/calls_in_loop

go 1.25
