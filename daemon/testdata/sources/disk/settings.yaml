fruit: fig {{.}}
