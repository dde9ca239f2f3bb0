#include "rewrite/mutation/Matchers.h"

using namespace clang;

namespace fire {

FIRE_MUTANT("drop-call", "classic, field, MFC",
            "Removes a call whose result is not used, or replaces a call that "
            "returns a number with 42.") {
  const auto *Call = N.getAs<CallExpr>();
  if (!Call || isa<UserDefinedLiteral>(Call) || !isRemovableCall(M, N))
    return;
  const auto *Op = dyn_cast<CXXOperatorCallExpr>(Call);
  if (Op && Op->getOperator() != OO_Call)
    return;
  if (isDiscarded(N))
    removeNode(M, N);
  else if (Call->isPRValue() && !N.SkipReason)
    replaceByConstant(M, N, Call);
}

} // namespace fire
