package forms

import (
	"flag"
	"fmt"
	"testing"
)

func TestEdited(*testing.T) { Edited() }

func TestPlanted(*testing.T) {
	functions := map[string]func(int) any{"All": All, "Order": Order, "Headers": Headers, "Values": Values, "Jumps": Jumps, "Closures": Closures, "Types": Types, "Lines": Lines}
	fmt.Print(describe(functions[flag.Arg(0)]), "\f")
}
