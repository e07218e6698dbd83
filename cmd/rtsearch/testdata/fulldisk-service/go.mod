module example.com/fulldisk

go 1.25
