// This file keeps a user's expression from holding up the daemon, because Delve cannot be
// interrupted while it evaluates. An expression can be slow for two reasons. It may read much
// memory, which [Session.WithEvalTimeout] cuts short. Or it may make Delve compute with a huge
// number, which [CheckCost] refuses.

package session

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"time"

	"github.com/rtsearch/rtsearch/daemon/api"
)

const (
	evalTimeout        = 5 * time.Second
	maxExpressionBytes = 4096
	maxShiftCount      = 1074 // the compiler's limit for constants
)

// The bounds on the magnitude of a floating-point literal other than zero.
var (
	maxFloatLiteral = constant.MakeFromLiteral("1e1000", token.FLOAT, 0)
	minFloatLiteral = constant.MakeFromLiteral("1e-1000", token.FLOAT, 0)
)

// WithEvalTimeout calls evaluate, and makes its reads of the program's memory fail after evalTimeout.
func (s *Session) WithEvalTimeout(evaluate func() error) error {
	deadline := time.Now().Add(evalTimeout)
	s.process.SetReadDeadline(deadline)
	defer s.process.SetReadDeadline(time.Time{})
	err := evaluate()
	// Even a result with no error may be wrong, since Delve can take a failed read for a missing map key.
	if time.Now().After(deadline) {
		return fmt.Errorf("the expression takes longer than %v to evaluate", evalTimeout)
	}
	return err
}

// CheckCost returns an error if an expression is too long, or would make a huge number.
//
// It learns the size of each shift count from evaluate, which must evaluate an expression in the
// scope that expr is meant for. If evaluate is nil, only constant shift counts are checked.
func CheckCost(expr string, evaluate func(expr string) (value string, _ error)) error {
	if len(expr) > maxExpressionBytes {
		return api.Errorf(api.CodeInvalidParams, "the expression is longer than %d bytes", maxExpressionBytes)
	}
	if evaluate == nil {
		evaluate = evaluateConstant
	}
	fset := token.NewFileSet()
	tree, _ := parser.ParseExprFrom(fset, "", expr, 0) // Delve reports syntax errors.
	if tree == nil {
		return nil
	}
	var shifts []*ast.BinaryExpr
	for n := range ast.Preorder(tree) {
		switch n := n.(type) {
		case *ast.BasicLit:
			if isOutOfRange(n) {
				return api.Errorf(api.CodeInvalidParams, "the number %s is out of range", n.Value)
			}
		case *ast.BinaryExpr:
			if n.Op == token.SHL {
				shifts = append(shifts, n)
			}
		}
	}
	// A count may hold other shifts, which have to be checked before the count is evaluated.
	// They come later in the list.
	file := fset.File(tree.Pos())
	for _, shift := range slices.Backward(shifts) {
		count := expr[file.Offset(shift.Y.Pos()):file.Offset(shift.Y.End())]
		tooLarge, _ := evaluate(fmt.Sprintf("(%s) > %d", count, maxShiftCount))
		if tooLarge == "true" {
			return api.Errorf(api.CodeInvalidParams, "the shift count %s is larger than %d", count, maxShiftCount)
		}
	}
	return nil
}

// isOutOfRange reports whether a literal is a floating-point or imaginary number with a huge exponent.
func isOutOfRange(literal *ast.BasicLit) bool {
	if literal.Kind != token.FLOAT && literal.Kind != token.IMAG {
		return false
	}
	value := constant.MakeFromLiteral(literal.Value, literal.Kind, 0)
	if literal.Kind == token.IMAG {
		value = constant.Imag(value)
	}
	tooLarge := constant.Compare(value, token.GTR, maxFloatLiteral)
	tooSmall := constant.Sign(value) > 0 && constant.Compare(value, token.LSS, minFloatLiteral)
	return tooLarge || tooSmall
}

// evaluateConstant returns the value of a constant expression, and "" for any other expression.
func evaluateConstant(expr string) (string, error) {
	result, err := types.Eval(token.NewFileSet(), nil, token.NoPos, expr)
	if err != nil || result.Value == nil {
		return "", err
	}
	return result.Value.String(), nil
}
