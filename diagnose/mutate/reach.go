package mutate

import (
	"slices"
	"strings"
)

// A packageReach lists the tests of one package that reach a mutant in the baseline.
type packageReach struct {
	pkg *testPackage
	// tests is never empty. It starts with pkg.testMain if code outside the tests reaches the mutant.
	tests []*topLevelTest
}

// fromTestMain reports whether TestMain or an initialiser reaches the mutant.
func (r packageReach) fromTestMain() bool { return r.tests[0] == r.pkg.testMain }

// affectedTests returns the real tests that the mutant can affect.
// If TestMain or an initialiser reaches the mutant, these are all tests of the package.
func (r packageReach) affectedTests() []*topLevelTest {
	if r.fromTestMain() {
		return r.pkg.tests
	}
	return r.tests
}

// testsToRun returns the tests of r's package that are to be run with the mutant.
func (c *campaign) testsToRun(r packageReach) []*topLevelTest {
	if c.config.AllTests {
		return withoutExcluded(r.pkg.tests)
	}
	return withoutExcluded(r.affectedTests())
}

// findReach gives each mutant the tests that reach it, with the packages in the order in which to try them.
func (c *campaign) findReach(mutants []*Mutant) {
	byID := make(map[string]*Mutant)
	for _, m := range mutants {
		byID[m.ID] = m
	}
	for _, pkg := range c.packages {
		pkg.addReachOfSourceMutants(byID) // the mutants of sent SQL have had their tests from the start
	}
	for _, m := range mutants {
		// The tests of the mutant's own package are the likeliest to kill it, so they come first.
		// The packages in the folders above it come next.
		distance := func(r packageReach) int { return len(strings.TrimPrefix(m.File, r.pkg.binary.PackageDir)) }
		slices.SortStableFunc(m.reach, func(a, b packageReach) int { return distance(a) - distance(b) })
		for _, r := range m.reach {
			m.Tests += len(r.affectedTests())
		}
	}
}

// addReachOfSourceMutants adds the tests of p to those of the given mutants that are planted in its binary.
func (p *testPackage) addReachOfSourceMutants(byID map[string]*Mutant) {
	for _, probed := range p.binary.Table.Packages() {
		for _, built := range probed.Mutants {
			m := byID[built.ID]
			if m == nil || m.Status == LeftOut {
				continue
			}
			tests := []*topLevelTest{p.testMain} // for a mutant in the initialiser of a variable
			if built.Statement >= 0 {
				tests = p.reachedBy[p.runner.FirstStatement(probed)+built.Statement]
			}
			if len(tests) > 0 {
				m.reach = append(m.reach, packageReach{pkg: p, tests: tests})
			}
		}
	}
}
