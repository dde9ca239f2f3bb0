#include "rewrite/mutation/Matchers.h"

using namespace clang;

namespace fire {

FIRE_MUTANT("drop-statement", "classic",
            "Removes an assignment, an increment, a write to a stream, a "
            "`continue` or an early `return;`.") {
  const SyntaxNode *Statement = getStatement(N);
  if (!Statement || !Statement->Parent)
    return;
  bool IsLast = Statement->Parent->Children.back() == Statement;
  const auto *Unary = N.getAs<UnaryOperator>();
  const auto *OperatorCall = N.getAs<CXXOperatorCallExpr>();
  const auto *Return = N.getAs<ReturnStmt>();
  const auto *Op = N.getAs<BinaryOperator>();
  if ((Op && (Op->isAssignmentOp() || Op->isShiftOp()) &&
       !isInitializingAssignment(*Op)) ||
      (Unary && Unary->isIncrementDecrementOp()) ||
      (OperatorCall && OperatorCall->getOperator() != OO_Call) ||
      (N.getAs<ContinueStmt>() && !canFallOffEnd(N) &&
       !(IsLast && Statement->Parent->Parent &&
         getLoopBody(*Statement->Parent->Parent))) ||
      (Return && !Return->getRetValue() &&
       !(IsLast && Statement->Parent == N.Owner->Block)))
    removeNode(M, N);
}

} // namespace fire
