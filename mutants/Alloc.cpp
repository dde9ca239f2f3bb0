#include "rewrite/mutation/Matchers.h"

using namespace clang;

namespace fire {

FIRE_MUTANT("alloc", "resource",
            "Fills a new allocation with zeros: `malloc`, `aligned_alloc`, "
            "`new T[n]` and the `_for_overwrite` functions.") {
  if (const auto *NewExpr = N.getAs<CXXNewExpr>()) {
    QualType ElementType = NewExpr->getAllocatedType();
    if (NewExpr->isArray() &&
        NewExpr->getInitializationStyle() == CXXNewInitializationStyle::None &&
        (ElementType->isDependentType() ||
         ElementType.isTrivialType(M.Context)))
      M.addMutant(N, {{M.insertAfter(NewExpr, "()")}});
    return;
  }
  const auto *Call = N.getAs<CallExpr>();
  if (isCallTo(N, {"malloc", "aligned_alloc"}) && Call->getNumArgs()) {
    const Expr *Size = Call->getArg(Call->getNumArgs() - 1);
    if (Size->HasSideEffects(M.Context) &&
        !isa<CXXMemberCallExpr>(getWrittenExpression(Size)))
      return M.skipMutant(N, "its size cannot be computed twice");
    // Without the volatile, compilers would optimise this to calloc, which
    // touches no pages.
    if (N.Owner->Block && N.Index >= N.Owner->Block->Index)
      M.addMutant(
          N, {{M.insertBefore(
                   Call,
                   "__builtin_memset(__extension__({ void *volatile fresh_ = "),
               M.insertAfter(Call, fmt::format("; fresh_; }}), 0, {})",
                                               M.getText(Size)))}});
  } else if (isCallTo(N, {"make_unique_for_overwrite",
                          "make_shared_for_overwrite"})) {
    if (const auto *Name =
            dyn_cast<DeclRefExpr>(Call->getCallee()->IgnoreImpCasts()))
      M.addMutant(N, {{M.replaceText(Name->getLocation(),
                                     getCalleeName(N).take_front(11).str())}});
  }
}

} // namespace fire
