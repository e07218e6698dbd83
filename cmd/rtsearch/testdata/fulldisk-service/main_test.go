package main

import "testing"

func TestLoad(*testing.T) { load() }
