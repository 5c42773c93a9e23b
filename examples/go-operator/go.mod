module example.com/site-operator

go 1.19
