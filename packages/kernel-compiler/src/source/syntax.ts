/** Questions about TypeScript's tree that its API does not answer. */
import ts from "typescript";

export function isAssignment({ kind }: ts.BinaryOperatorToken): boolean {
  return kind >= ts.SyntaxKind.FirstAssignment && kind <= ts.SyntaxKind.LastAssignment;
}

export function isUpdate(node: ts.Node): node is ts.PrefixUnaryExpression | ts.PostfixUnaryExpression {
  if (!ts.isPrefixUnaryExpression(node)) return ts.isPostfixUnaryExpression(node);
  return node.operator === ts.SyntaxKind.PlusPlusToken || node.operator === ts.SyntaxKind.MinusMinusToken;
}

/** Drops what only the type checker sees, and parentheses. */
export function unwrap(node: ts.Expression): ts.Expression {
  const isWrapper =
    ts.isParenthesizedExpression(node) ||
    ts.isAsExpression(node) ||
    ts.isNonNullExpression(node) ||
    ts.isSatisfiesExpression(node);
  return isWrapper ? unwrap(node.expression) : node;
}

const assigned = new WeakMap<ts.Node, Set<string>>();

export function assignedNames(root: ts.Node): Set<string> {
  const known = assigned.get(root);
  if (known) return known;
  const names = new Set<string>();
  const visit = (node: ts.Node): void => {
    if (isUpdate(node)) names.add(unwrap(node.operand).getText());
    else if (ts.isBinaryExpression(node) && isAssignment(node.operatorToken)) names.add(unwrap(node.left).getText());
    ts.forEachChild(node, visit);
  };
  visit(root);
  assigned.set(root, names);
  return names;
}

export const isDoubleLiteral = (node: ts.Node): boolean =>
  ts.isNumericLiteral(node) && /^[\d_]*[.eE]/.test(node.getText());
