// The result of an Error method is tied to its receiver, if the receiver has an identity and can be read twice.
package p

type (
	quota  struct{ cause error }
	logger struct{}
)

func (quota) Error() string
func (*logger) Error() int

func one() error
func use(...any)

func tied(err error, q *quota, recovered any) {
	use(err.Error(), q.Error(), q.cause.Error(), recovered.(error).Error())
	use(err.Error() + err.Error())
}

func untied(err error, q quota, l *logger) {
	use(q.Error(), l.Error(), error.Error(err), one().Error(), err.Error() == "")
	defer err.Error()
}
