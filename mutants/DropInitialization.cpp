#include "rewrite/mutation/Matchers.h"

using namespace clang;

namespace fire {

FIRE_MUTANT("drop-initialization", "field, MVIV",
            "Removes the constant initializer of a numeric local. The switched "
            "form assigns an arbitrary value.") {
  const auto *DeclStatement = N.getAs<DeclStmt>();
  if (!DeclStatement || !N.IsStatement || N.Owner->Function->isConstexpr())
    return;
  for (const Decl *Declaration : DeclStatement->decls()) {
    const auto *Variable = dyn_cast<VarDecl>(Declaration);
    if (!Variable || !Variable->hasLocalStorage() || !Variable->getInit() ||
        Variable->getInitStyle() != VarDecl::CInit ||
        Variable->getType().isConstQualified() ||
        Variable->getType()->getContainedAutoType() ||
        !Variable->getType()->isArithmeticType() ||
        !isLiteral(Variable->getInit()))
      continue;
    const Expr *Value = getWrittenExpression(Variable->getInit());
    std::string ArbitraryValue = formatLiteral(85, Value->getType(), M.Context);
    Edit Removal = M.replaceText({Variable->getLocation(), Value->getEndLoc()},
                                 Variable->getName().str());
    if (!ArbitraryValue.empty())
      M.addMutant(N,
                  {{Removal},
                   {{N.findNode(Value), SwitchKind::Replace, ArbitraryValue}}});
  }
}

} // namespace fire
