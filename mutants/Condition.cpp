#include "rewrite/mutation/Matchers.h"

using namespace clang;

namespace fire {

FIRE_MUTANT(
    "condition", "classic",
    "Negates the condition of an `if`, a loop or a `?:`, where `relational` "
    "and `unary` do not already.") {
  const SyntaxNode *Condition = getCondition(N);
  if (!Condition || Condition->SkipReason)
    return;
  const SyntaxNode *InnerExpression =
      Condition->findNode(Condition->getAs<Expr>()->IgnoreParens());
  std::optional<BinaryOperation> Operation =
      getBinaryOperation(*InnerExpression);
  const auto *Negation = InnerExpression->getAs<UnaryOperator>();
  bool IsCovered =
      (Operation && BinaryOperator::isComparisonOp(Operation->Opcode) &&
       M.isWritten(Operation->OperatorLocation)) ||
      (Negation && Negation->getOpcode() == UO_LNot &&
       M.isWritten(Negation->getOperatorLoc()));
  if (!IsCovered)
    M.addMutant(*Condition, {{M.insertBefore(Condition->Ast, "!("),
                              M.insertAfter(Condition->Ast, ")")},
                             {{Condition, SwitchKind::Negate}}});
}

} // namespace fire
