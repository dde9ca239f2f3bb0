#include "rewrite/mutation/Matchers.h"

using namespace clang;

namespace fire {

static bool canSwapOperands(const Mutator &M, const Expr *Lhs,
                            const Expr *Rhs) {
  if (Lhs->isDefaultArgument() || Rhs->isDefaultArgument() ||
      Lhs->isTypeDependent() ||
      !M.Context.hasSameType(Lhs->getType(), Rhs->getType()))
    return false;
  // A reference parameter cannot bind the other's temporary.
  bool BindsReference = Lhs->isGLValue() || Rhs->isGLValue();
  Lhs = getWrittenExpression(Lhs);
  Rhs = getWrittenExpression(Rhs);
  QualType Type = Lhs->getType();
  return M.Context.hasSameType(Type, Rhs->getType()) &&
         M.getText(Lhs) != M.getText(Rhs) &&
         !isa<InitListExpr, ImplicitValueInitExpr, StringLiteral>(Lhs) &&
         !isa<InitListExpr, ImplicitValueInitExpr, StringLiteral>(Rhs) &&
         !Lhs->refersToBitField() && !Rhs->refersToBitField() &&
         ((Type->isScalarType() && !BindsReference) ||
          (Lhs->isLValue() && Rhs->isLValue()));
}

FIRE_MUTANT("swap", "resource",
            "Exchanges two adjacent arguments or field initializers of the "
            "same type.") {
  llvm::ArrayRef<const Expr *> Operands;
  if (const auto *Call = N.getAs<CallExpr>();
      Call && !isa<CXXOperatorCallExpr>(Call) &&
      !isCallTo(N, {"min", "max", "swap", "fmin", "fmax"}))
    Operands = {Call->getArgs(), Call->getNumArgs()};
  else if (const auto *Construct = N.getAs<CXXConstructExpr>())
    Operands = {Construct->getArgs(), Construct->getNumArgs()};
  else if (const auto *InitList = N.getAs<InitListExpr>();
           InitList && InitList->getType()->isRecordType())
    Operands = {InitList->getInits(), InitList->getNumInits()};
  for (size_t I = 1; I < Operands.size() && !N.SkipReason; ++I) {
    if (!Operands[I - 1] || !Operands[I] ||
        !canSwapOperands(M, Operands[I - 1], Operands[I]))
      continue;
    const Expr *Lhs = getWrittenExpression(Operands[I - 1]),
               *Rhs = getWrittenExpression(Operands[I]);
    M.addMutant(N, {{M.replaceText(Lhs, M.getText(Rhs)),
                     M.replaceText(Rhs, M.getText(Lhs))},
                    {{N.findNode(Lhs)}, {N.findNode(Rhs)}}});
  }
}

} // namespace fire
