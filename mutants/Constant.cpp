#include "rewrite/mutation/Matchers.h"

using namespace clang;

namespace fire {

/// Mutating every entry of a large table would produce mostly redundant
/// mutants.
static bool isInTable(const SyntaxNode &N) {
  constexpr size_t MaxEntryCount = 16;
  for (const SyntaxNode *Ancestor = N.getExplicitParent();
       Ancestor && Ancestor->getAs<Expr>();
       Ancestor = Ancestor->getExplicitParent())
    if (Ancestor->getAs<InitListExpr>() &&
        Ancestor->getSubtree().size() > 2 * MaxEntryCount)
      return true;
  return false;
}

/// In a template, a literal 0 may be instantiated as a null pointer.
static bool mayBeNull(const Mutator &M, const SyntaxNode &N) {
  const SyntaxNode *UserNode = N.getExplicitParent();
  bool IsTypeUnknown = !UserNode || !UserNode->getAs<Expr>() ||
                       UserNode->getAs<Expr>()->isTypeDependent() ||
                       UserNode->getAs<ParenListExpr>();
  if (!IsTypeUnknown || !N.Owner->Decl->isTemplated())
    return false;
  std::vector<const SyntaxNode *> Instances = M.Unit.getInstances(N);
  return Instances.empty() ||
         llvm::any_of(Instances, [](const SyntaxNode *Instance) {
           return Instance->SkipReason;
         });
}

static void mutateLiteral(Mutator &M, const SyntaxNode &N) {
  std::string Text;
  QualType Type = N.getAs<Expr>()->getType();
  if (const auto *IntLiteral = N.getAs<IntegerLiteral>()) {
    llvm::APSInt Value(IntLiteral->getValue(), Type->isUnsignedIntegerType());
    if (Value.isZero() && mayBeNull(M, N))
      return;
    const SyntaxNode *UserNode = N.getExplicitParent();
    std::optional<BinaryOperation> Operation =
        UserNode ? getBinaryOperation(*UserNode) : std::nullopt;
    bool IsInDivision =
        Operation &&
        llvm::is_contained({BO_Div, BO_Rem, BO_DivAssign, BO_RemAssign},
                           Operation->Opcode);
    bool ShouldDecrement =
        (Value.isOne() && !IsInDivision) ||
        Value ==
            llvm::APSInt::getMaxValue(Value.getBitWidth(), Value.isUnsigned());
    Text = formatLiteral(static_cast<int64_t>(Value.getLimitedValue() +
                                              (ShouldDecrement ? -1 : 1)),
                         Type, M.Context);
  } else if (const auto *RealLiteral = N.getAs<FloatingLiteral>()) {
    Text = formatLiteral(RealLiteral->getValue().isZero(), Type, M.Context);
  } else if (const auto *BoolLiteral = N.getAs<CXXBoolLiteralExpr>()) {
    Text = BoolLiteral->getValue() ? "false" : "true";
  }
  if (Text.empty() || N.SkipReason || !M.isWritten(N.Ast->getBeginLoc()) ||
      (N.Parent && N.Parent->getAs<UserDefinedLiteral>()))
    return;
  if (isInTable(N))
    return M.skipMutant(N, "it is an entry of a table");
  M.addMutant(N, {{M.replaceText(N.Ast, Text)}});
}

FIRE_MUTANT(
    "constant", "classic",
    "Changes an integer by one, makes a real number 0 or 1, inverts a bool, or "
    "initializes a variable to 42 instead of a computed number.") {
  if (N.getAs<Expr>())
    return mutateLiteral(M, N);
  if (const auto *DeclStatement = N.getAs<DeclStmt>())
    for (const Decl *Declaration : DeclStatement->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(Declaration);
          Variable && Variable->getInit() && N.findNode(Variable->getInit()) &&
          !N.findNode(Variable->getInit())->SkipReason &&
          Variable->getType()->isArithmeticType() &&
          !Variable->getType()->isBooleanType() &&
          !isLiteral(Variable->getInit()))
        replaceByConstant(M, *N.findNode(Variable->getInit()),
                          Variable->getInit());
}

} // namespace fire
