#include "rewrite/mutation/Matchers.h"

using namespace clang;

namespace fire {

FIRE_MUTANT(
    "bitwise", "classic",
    "Exchanges `&` and `|`, or `<<` and `>>`, and turns `^` into `|`.") {
  static const std::map<BinaryOperatorKind, BinaryOperatorKind> Replacements = {
      {BO_And, BO_Or},
      {BO_Or, BO_And},
      {BO_Xor, BO_Or},
      {BO_Shl, BO_Shr},
      {BO_Shr, BO_Shl}};
  std::optional<BinaryOperation> Operation = getBinaryOperation(N);
  if (!Operation || !Replacements.count(Operation->Opcode) ||
      Operation->IsOverloaded)
    return;
  // In a template, a discarded shift is a stream operation.
  if (Operation->IsDependent && BinaryOperator::isShiftOp(Operation->Opcode) &&
      isDiscarded(N))
    return;
  replaceOperator(M, N, Replacements.at(Operation->Opcode));
}

} // namespace fire
