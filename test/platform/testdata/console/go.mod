module console

go 1.25
