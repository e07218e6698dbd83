// A call whose last result is an error is a site, unless the error is discarded or only compared.
package p

type quota struct{ n int }

func (*quota) Error() string

func one() error
func two(...int) (int, error)
func concrete() *quota
func concretes() (int, *quota)

func check(error)
func must[T any](v T, _ error) T { return v }
func use(...any)

func single(errs []error, c chan error) error {
	err := one()
	check((one()))
	use(one(), err)
	errs = append(errs, one(), concrete())
	c <- one()
	err = concrete()
	defer check(one())
	return concrete()
}

func several(s *struct{ err error }) {
	n, err := two()
	var m, declared = two()
	if _, err := two(); err != nil {
	}
	n, err = concretes()
	n, err = two(
		m,
	)
	n, s.err = two()
	switch _, err := two(); err {
	}
	use(must(two()), must(concretes()), n, err, declared)
	use(two())
}

func returned(n int) (int, error) {
	switch n {
	case 0:
		return two()
	case 1:
		return concretes()
	}
	return two(
		n,
	)
}

func noSites() (int, *quota) {
	one()
	go one()
	defer one()
	_ = one()
	n, _ := two()
	q := concrete()
	use(one() != nil, n, q, concrete())
	return concretes()
}

//go:nosplit
func nosplit() error { return one() }
