#include "rewrite/mutation/Matchers.h"

using namespace clang;

namespace fire {

/// A reference would bind directly to the operand, which may have no address.
static bool isBoundToReference(const SyntaxNode &Argument,
                               const SyntaxNode &Call) {
  for (const SyntaxNode *Ancestor = Argument.Parent; Ancestor != &Call;
       Ancestor = Ancestor->Parent)
    if (Ancestor->getAs<MaterializeTemporaryExpr>())
      return true;
  return Call.getAs<Expr>()->isTypeDependent();
}

FIRE_MUTANT("wrong-argument-arithmetic", "field, WAEP",
            "Removes the last operation of an arithmetic argument: `f(a + b)` "
            "becomes `f(a)`.") {
  const auto *Op = N.getAs<BinaryOperator>();
  const SyntaxNode *Call = N.getExplicitParent();
  if (Op && (Op->isAdditiveOp() || Op->isMultiplicativeOp()) &&
      !Op->isTypeDependent() && Call && Call->getAs<CallExpr>() &&
      !Call->getAs<CXXOperatorCallExpr>() &&
      M.Context.hasSameUnqualifiedType(
          Op->getType(), getWrittenExpression(Op->getLHS())->getType()))
    M.addMutant(N,
                {{M.replaceText(
                    Op, isBoundToReference(N, *Call) &&
                                getWrittenExpression(Op->getLHS())->isGLValue()
                            ? "+" + formatOperand(M, Op->getLHS())
                            : M.getText(Op->getLHS()))}});
}

} // namespace fire
