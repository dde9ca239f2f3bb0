#include "rewrite/mutation/Matchers.h"

using namespace clang;

namespace fire {

/// Whether \p Use accumulates into \p Variable, which makes a value retained
/// from an earlier call observable.
static bool isAccumulation(const SyntaxNode &Use, const VarDecl &Variable) {
  const auto *Name = Use.getAs<DeclRefExpr>();
  const SyntaxNode *UserNode =
      Name && Name->getDecl() == &Variable ? Use.getExplicitParent() : nullptr;
  if (!UserNode)
    return false;
  if (std::optional<BinaryOperation> Operation = getBinaryOperation(*UserNode))
    return BinaryOperator::isCompoundAssignmentOp(Operation->Opcode) &&
           getWrittenExpression(Operation->Lhs) == Name;
  if (const auto *Unary = UserNode->getAs<UnaryOperator>())
    return Unary->isIncrementDecrementOp();
  return UserNode->getAs<MemberExpr>() &&
         !getStandardClassName(Variable.getType()).empty() &&
         UserNode->getExplicitParent() &&
         (getCalleeName(*UserNode->getExplicitParent()).starts_with("push") ||
          getCalleeName(*UserNode->getExplicitParent())
              .starts_with("emplace") ||
          llvm::is_contained({"insert", "append", "resize"},
                             getCalleeName(*UserNode->getExplicitParent())));
}

static bool isCaptured(const SyntaxNode &Use, const VarDecl &Variable) {
  const auto *Lambda = Use.getAs<LambdaExpr>();
  return Lambda && llvm::any_of(Lambda->explicit_captures(),
                                [&](const LambdaCapture &Capture) {
                                  return Capture.capturesVariable() &&
                                         Capture.getCapturedVar() == &Variable;
                                });
}

FIRE_MUTANT("static", "resource",
            "Makes a local container or sum `static`, so that it keeps its "
            "contents between calls. It runs as a variant.") {
  const auto *DeclStatement = N.getAs<DeclStmt>();
  const auto *Variable =
      DeclStatement && DeclStatement->isSingleDecl() && N.IsStatement
          ? dyn_cast<VarDecl>(DeclStatement->getSingleDecl())
          : nullptr;
  if (!Variable || Variable->getStorageClass() != SC_None ||
      Variable->getType()->isReferenceType() ||
      N.Owner->Function->isConstexpr() || N.Owner->Function->isMain() ||
      !Variable->getInit() ||
      (Variable->getType()->isScalarType() && !isLiteral(Variable->getInit())))
    return;
  llvm::ArrayRef<SyntaxNode *> Scope = N.Parent->getSubtree();
  if (llvm::any_of(Scope,
                   [&](const SyntaxNode *Use) {
                     return isAccumulation(*Use, *Variable);
                   }) &&
      llvm::none_of(Scope, [&](const SyntaxNode *Use) {
        return isCaptured(*Use, *Variable);
      }))
    M.addMutant(N, {.Edits = {M.insertBefore(DeclStatement, "static ")},
                    .IsSwitchable = false});
}

} // namespace fire
