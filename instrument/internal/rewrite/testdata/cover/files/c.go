package p

type noStatements struct{}
