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

// Delve cannot be interrupted while it evaluates. An expression is slow either because it
// reads much memory, which [Session.Limit] cuts short, or because Delve computes with
// numbers of any size, which [CheckCost] refuses.
const (
	evalTimeout   = 5 * time.Second
	maxExpression = 4096 // bytes
	maxShift      = 1074 // as in the compiler
)

var maxLiteral, minLiteral = constant.MakeFromLiteral("1e1000", token.FLOAT, 0), constant.MakeFromLiteral("1e-1000", token.FLOAT, 0)

// Limit calls evaluate, and makes it fail if it reads the program's memory for too long.
func (s *Session) Limit(evaluate func() error) error {
	deadline := time.Now().Add(evalTimeout)
	s.process.SetReadDeadline(deadline)
	defer s.process.SetReadDeadline(time.Time{})
	err := evaluate()
	if time.Now().After(deadline) { // Delve may have taken the failed reads for a missing key
		return fmt.Errorf("the expression takes longer than %v to evaluate", evalTimeout)
	}
	return err
}

// CheckCost rejects an expression that would make a huge number. It has evaluate
// work out small expressions, in the same scope. If that is nil, only constants are checked.
func CheckCost(expr string, evaluate func(expr string) (value string, _ error)) error {
	if len(expr) > maxExpression {
		return api.Errorf(api.CodeInvalidParams, "the expression is longer than %d bytes", maxExpression)
	}
	if evaluate == nil {
		evaluate = evaluateConstant
	}
	files := token.NewFileSet()
	tree, _ := parser.ParseExprFrom(files, "", expr, 0) // Delve reports what is wrong
	if tree == nil {
		return nil
	}
	text := func(n ast.Node) string {
		file := files.File(tree.Pos())
		return expr[file.Offset(n.Pos()):file.Offset(n.End())]
	}
	var shifts []*ast.BinaryExpr
	for n := range ast.Preorder(tree) {
		switch n := n.(type) {
		case *ast.BasicLit:
			if isHuge(n) {
				return api.Errorf(api.CodeInvalidParams, "the number %s is out of range", n.Value)
			}
		case *ast.BinaryExpr:
			if n.Op == token.SHL {
				shifts = append(shifts, n)
			}
		}
	}
	// A count may hold other shifts, which come later in the list and have to pass first.
	for _, shift := range slices.Backward(shifts) {
		count := text(shift.Y)
		if large, _ := evaluate(fmt.Sprintf("(%s) > %d", count, maxShift)); large == "true" {
			return api.Errorf(api.CodeInvalidParams, "the shift count %s is larger than %d", count, maxShift)
		}
	}
	return nil
}

func isHuge(literal *ast.BasicLit) bool {
	if literal.Kind != token.FLOAT && literal.Kind != token.IMAG {
		return false
	}
	value := constant.MakeFromLiteral(literal.Value, literal.Kind, 0)
	if literal.Kind == token.IMAG {
		value = constant.Imag(value)
	}
	return constant.Compare(value, token.GTR, maxLiteral) || constant.Sign(value) > 0 && constant.Compare(value, token.LSS, minLiteral)
}

func evaluateConstant(expr string) (string, error) {
	result, err := types.Eval(token.NewFileSet(), nil, token.NoPos, expr)
	if err != nil || result.Value == nil {
		return "", err
	}
	return result.Value.String(), nil
}
