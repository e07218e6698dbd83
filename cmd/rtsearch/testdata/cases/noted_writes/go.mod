module example.com/noted_writes

go 1.25
