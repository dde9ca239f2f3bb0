#include "rewrite/mutation/Matchers.h"

using namespace clang;

namespace fire {

FIRE_MUTANT("arithmetic", "classic",
            "Exchanges `+` and `-`, or `*` and `/`, and turns `%` into `/`. "
            "Swaps the operands of a pointer difference.") {
  std::optional<BinaryOperation> Operation = getBinaryOperation(N);
  if (!Operation || !(BinaryOperator::isAdditiveOp(Operation->Opcode) ||
                      BinaryOperator::isMultiplicativeOp(Operation->Opcode)))
    return;
  auto IsRhsEqualTo = [&](int Value) {
    const auto *Literal =
        dyn_cast<IntegerLiteral>(Operation->Rhs->IgnoreParenImpCasts());
    return Literal && Literal->getValue() == Value;
  };
  constexpr const char *IdentityReason = "an operation that changes nothing";
  auto IsDistance = [](const BinaryOperation &Candidate) {
    return isPointerOrIterator(Candidate.Lhs) &&
           isPointerOrIterator(Candidate.Rhs);
  };
  if (Operation->Opcode == BO_Sub)
    swapOperands(M, N, *Operation, IsDistance);
  if (!Operation->IsDependent && isPointerOrIterator(Operation->Rhs) &&
      (IsDistance(*Operation) || !Operation->IsOverloaded)) {
    if (Operation->Opcode == BO_Add)
      M.addMutant(
          N,
          {{M.replaceText(Operation->Lhs, formatOperand(M, Operation->Rhs)),
            M.replaceText(Operation->OperatorLocation, "-"),
            M.replaceText(Operation->Rhs, formatOperand(M, Operation->Lhs))}});
    return;
  }
  if (BinaryOperator::isAdditiveOp(Operation->Opcode))
    replaceOperator(M, N, Operation->Opcode == BO_Add ? BO_Sub : BO_Add,
                    "{1}!=0", IsRhsEqualTo(0) ? IdentityReason : nullptr);
  else if (Operation->Opcode == BO_Mul && IsRhsEqualTo(0))
    replaceOperator(M, N, BO_Add);
  else
    replaceOperator(
        M, N, Operation->Opcode == BO_Div ? BO_Mul : BO_Div, nullptr,
        IsRhsEqualTo(1) && Operation->Opcode != BO_Rem ? IdentityReason
                                                       : nullptr);
}

} // namespace fire
