package p

type noSites struct{}
