// With TestCode, test helpers get probes, and each function gets a checksum.
// option: testcode
package p

import "testing"

type counter int

func (c *counter) add() { *c++ }

func helper(t *testing.T) { t.Fail() }

func empty() {}
