#include "rewrite/mutation/Matchers.h"

using namespace clang;

namespace fire {

FIRE_MUTANT("logical", "classic", "Exchanges `&&` and `||`.") {
  std::optional<BinaryOperation> Operation = getBinaryOperation(N);
  if (!Operation || !BinaryOperator::isLogicalOp(Operation->Opcode))
    return;
  if (checkApplicability(M, N, [](const SyntaxNode &Instance) {
        return Instance.getAs<BinaryOperator>();
      }))
    replaceOperator(M, N, Operation->Opcode == BO_LAnd ? BO_LOr : BO_LAnd);
  else
    M.skipMutant(N, "the operator is overloaded");
}

} // namespace fire
