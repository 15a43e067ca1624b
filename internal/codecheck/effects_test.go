package codecheck

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"testing"
)

func TestEachLineHasOneEffect(t *testing.T) {
	for _, file := range sources(t) {
		report := func(node ast.Node, fault string) { t.Errorf("%s:%d: %s", file.path, file.line(node), fault) }
		checkList := func(statements []ast.Stmt) {
			for i, statement := range statements {
				if i > 0 && file.line(statement) == file.line(statements[i-1]) {
					report(statement, "two statements share a line")
				}
				if assignsSeveral(statement) {
					report(statement, "one line makes several assignments")
				}
			}
		}
		ast.Inspect(file.File, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.BlockStmt:
				checkList(node.List)
			case *ast.CaseClause:
				checkList(node.Body)
			case *ast.CommClause:
				checkList(node.Body)
			case *ast.IfStmt:
				if node.Init != nil && !declaresFor(node.Init, node.Cond) {
					report(node, "an if hides a statement that is not there to be tested")
				}
			case *ast.SwitchStmt:
				if node.Init != nil && !declaresFor(node.Init, node) {
					report(node, "a switch hides a statement that is not there to be tested")
				}
			}
			return true
		})
	}
}

// assignsSeveral reports whether a statement is like "a, b = x, y". A swap is one effect.
func assignsSeveral(statement ast.Stmt) bool {
	assignment, ok := statement.(*ast.AssignStmt)
	if !ok || len(assignment.Rhs) == 1 {
		return false
	}
	return !slices.Equal(sortedText(assignment.Lhs), sortedText(assignment.Rhs))
}

func sortedText(expressions []ast.Expr) []string {
	var texts []string
	for _, expression := range expressions {
		texts = append(texts, types.ExprString(expression))
	}
	slices.Sort(texts)
	return texts
}

// declaresFor reports whether a statement only declares the results of one expression,
// and the test reads at least one of them.
func declaresFor(statement ast.Stmt, test ast.Node) bool {
	declaration, ok := statement.(*ast.AssignStmt)
	if !ok || declaration.Tok != token.DEFINE || len(declaration.Rhs) != 1 {
		return false
	}
	declared := sortedText(declaration.Lhs)
	for node := range ast.Preorder(test) {
		name, isName := node.(*ast.Ident)
		if isName && name.Pos() > declaration.End() && slices.Contains(declared, name.Name) {
			return true
		}
	}
	return false
}
