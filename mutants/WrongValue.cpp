#include "rewrite/mutation/Matchers.h"

using namespace clang;

namespace fire {

FIRE_MUTANT("wrong-value", "field, WVAV",
            "Assigns another constant: the integer with its lowest seven bits "
            "inverted.") {
  const BinaryOperator *Op = getSimpleAssignment(N);
  if (!Op || Op->isTypeDependent() || !Op->getType()->isArithmeticType() ||
      Op->getType()->isBooleanType() || Op->getRHS()->isValueDependent())
    return;
  if (std::optional<llvm::APSInt> Value =
          getWrittenExpression(Op->getRHS())->getIntegerConstantExpr(M.Context))
    replaceByConstant(M, N, Op->getRHS(),
                      Value->extOrTrunc(64).getExtValue() ^ 0x7f);
}

} // namespace fire
