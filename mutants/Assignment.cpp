#include "rewrite/mutation/Matchers.h"

using namespace clang;

namespace fire {

FIRE_MUTANT(
    "assignment", "classic",
    "Changes a compound assignment as `arithmetic` and `bitwise` change "
    "its operator, or assigns 42 instead of a computed number.") {
  static const std::map<BinaryOperatorKind, BinaryOperatorKind> Replacements = {
      {BO_AddAssign, BO_SubAssign}, {BO_SubAssign, BO_AddAssign},
      {BO_MulAssign, BO_DivAssign}, {BO_DivAssign, BO_MulAssign},
      {BO_RemAssign, BO_DivAssign}, {BO_AndAssign, BO_OrAssign},
      {BO_OrAssign, BO_AndAssign},  {BO_XorAssign, BO_OrAssign},
      {BO_ShlAssign, BO_ShrAssign}, {BO_ShrAssign, BO_ShlAssign}};
  std::optional<BinaryOperation> Operation = getBinaryOperation(N);
  if (!Operation || Operation->IsOverloaded)
    return;
  if (Replacements.count(Operation->Opcode))
    replaceOperator(M, N, Replacements.at(Operation->Opcode));
  else if (Operation->Opcode == BO_Assign && !Operation->IsDependent &&
           !isLiteral(Operation->Rhs) &&
           !Operation->Lhs->getType()->isBooleanType())
    replaceByConstant(M, N, Operation->Rhs);
}

} // namespace fire
