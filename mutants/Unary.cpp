#include "rewrite/mutation/Matchers.h"

using namespace clang;

namespace fire {

FIRE_MUTANT("unary", "classic",
            "Removes a `-`, `~` or `!`, or exchanges `++` and `--`.") {
  const auto *Op = N.getAs<UnaryOperator>();
  if (!Op || isLiteral(Op))
    return;
  SourceLocation OperatorLocation = Op->getOperatorLoc();
  std::optional<Applicability> InstanceApplicability =
      checkApplicability(M, N, [](const SyntaxNode &Instance) {
        const auto *InstanceOperator = Instance.getAs<UnaryOperator>();
        return InstanceOperator &&
               InstanceOperator->getType()->isScalarType() &&
               (InstanceOperator->getOpcode() == UO_LNot ||
                !InstanceOperator->getType()->isBooleanType());
      });
  if (!InstanceApplicability)
    return;
  if (Op->isIncrementDecrementOp()) {
    M.addMutant(N, {.Edits = {M.replaceText(OperatorLocation,
                                            Op->isIncrementOp() ? "--" : "++")},
                    .TemplateApplicability = *InstanceApplicability});
  } else if (Op->getOpcode() == UO_LNot) {
    const SyntaxNode *UserNode = N.getExplicitParent();
    bool IsCondition =
        UserNode && (getCondition(*UserNode) == &N ||
                     (UserNode->getAs<BinaryOperator>() &&
                      UserNode->getAs<BinaryOperator>()->isLogicalOp()));
    M.addMutant(
        N, {.Edits = {M.replaceText(OperatorLocation, IsCondition ? "" : "!!")},
            .Switches = {{&N, SwitchKind::Negate}},
            .TemplateApplicability = *InstanceApplicability});
  } else if (Op->getOpcode() == UO_Minus || Op->getOpcode() == UO_Not) {
    // Unary plus preserves the integer promotion, and so the type.
    M.addMutant(N, {.Edits = {M.replaceText(OperatorLocation, "+")},
                    .TemplateApplicability = *InstanceApplicability});
  }
}

} // namespace fire
