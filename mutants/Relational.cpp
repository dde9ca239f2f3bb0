#include "rewrite/mutation/Matchers.h"

using namespace clang;

namespace fire {

static void negateComparison(Mutator &M, const SyntaxNode &N,
                             const BinaryOperation &Operation) {
  QualType ResultType = N.getAs<Expr>()->getType();
  if (!Operation.IsDependent && !ResultType->isIntegerType())
    return M.skipMutant(N, "the comparison does not return a bool");
  MutantSpec Mutation{.Switches = {{&N, SwitchKind::Negate}}};
  // A class may lack the opposite operator, and NaN is unordered.
  if (!Operation.IsDependent && !Operation.IsOverloaded &&
      (BinaryOperator::isEqualityOp(Operation.Opcode) ||
       !Operation.Lhs->getType()->isFloatingType()))
    Mutation.Edits = {
        M.replaceText(Operation.OperatorLocation,
                      BinaryOperator::getOpcodeStr(
                          BinaryOperator::negateComparisonOp(Operation.Opcode))
                          .str())};
  else
    Mutation.Edits = {M.insertBefore(N.Ast, "!("), M.insertAfter(N.Ast, ")")};
  if (Operation.IsDependent) {
    std::optional<Applicability> InstanceApplicability =
        checkApplicability(M, N, [](const SyntaxNode &Instance) {
          return Instance.getAs<Expr>()->getType()->isBooleanType();
        });
    Mutation.Switches[0].StaticCondition = "bool";
    Mutation.TemplateApplicability =
        InstanceApplicability == Applicability::Applicable
            ? Applicability::Applicable
        : InstanceApplicability ? Applicability::Uninstantiated
                                : Applicability::Inapplicable;
    Mutation.VariantCompiles = InstanceApplicability.has_value();
  }
  M.addMutant(N, std::move(Mutation));
}

FIRE_MUTANT("relational", "classic",
            "Negates a comparison, or moves its boundary: `<` becomes `>=`, "
            "and `<=`.") {
  std::optional<BinaryOperation> Operation = getBinaryOperation(N);
  if (!Operation || !BinaryOperator::isComparisonOp(Operation->Opcode) ||
      Operation->Opcode == BO_Cmp)
    return;
  if (!M.isWritten(Operation->OperatorLocation))
    return M.skipMutant(N, MacroBodyReason);
  negateComparison(M, N, *Operation);
  const std::map<BinaryOperatorKind, BinaryOperatorKind> BoundaryReplacements =
      {{BO_LT, BO_LE}, {BO_LE, BO_LT}, {BO_GT, BO_GE}, {BO_GE, BO_GT}};
  if (BoundaryReplacements.count(Operation->Opcode) && !Operation->IsOverloaded)
    replaceOperator(M, N, BoundaryReplacements.at(Operation->Opcode),
                    "{0}=={1}");
}

} // namespace fire
