#include "rewrite/mutation/Matchers.h"

#include "faults/Target.h"

using namespace clang;

namespace fire {

static bool isRelease(const Mutator &M, const SyntaxNode &N) {
  if (N.getAs<CXXDeleteExpr>() || isCallTo(N, {"free", "munmap"}))
    return true;
  const auto *Call = N.getAs<CallExpr>();
  const auto *Callee =
      Call ? dyn_cast_or_null<NamedDecl>(Call->getCalleeDecl()) : nullptr;
  if (!Callee)
    return false;
  if (const auto *Method = N.getAs<CXXMemberCallExpr>();
      Method && !getStandardClassName(Method->getObjectType()).empty() &&
      getStandardClassName(Method->getObjectType()).find("stream") ==
          llvm::StringRef::npos &&
      llvm::is_contained({"clear", "reset", "shrink_to_fit", "deallocate"},
                         getCalleeName(N)) &&
      (getCalleeName(N) != "reset" || !Call->getNumArgs() ||
       Call->getArg(0)->isDefaultArgument()))
    return true;
  return Callee->getDeclName().getCXXOverloadedOperator() == OO_Delete ||
         llvm::any_of(M.Unit.Files.Options.ReleaseFunctions,
                      [&](const std::string &Glob) {
                        return matchesName(Glob, getQualifiedName(*Callee));
                      });
}

FIRE_MUTANT("bclean", "resource",
            "Removes a `free`, `delete`, `munmap`, `clear`, `reset`, or a call "
            "that the fault file lists under `releases`.") {
  if (!isRelease(M, N))
    return;
  // In `delete pop(list)` only the release is removed.
  std::string SideEffects;
  std::vector<const Expr *> Arguments;
  if (const auto *Call = N.getAs<CallExpr>())
    Arguments.assign(Call->arg_begin(), Call->arg_end());
  else
    Arguments = {N.getAs<CXXDeleteExpr>()->getArgument()};
  for (const Expr *Argument : Arguments)
    if (!Argument->isDefaultArgument() && !Argument->isTypeDependent() &&
        Argument->HasSideEffects(M.Context))
      SideEffects += "(void)" + formatOperand(M, Argument) + ", ";
  QualType Type = N.getAs<Expr>()->getType();
  if (SideEffects.empty() && isDiscarded(N))
    return removeNode(M, N);
  std::string Result =
      Type->isVoidType() ? "(void)0" : formatLiteral(0, Type, M.Context);
  if (!Result.empty())
    M.addMutant(
        N, {{M.replaceText(N.Ast, SideEffects.empty()
                                      ? Result
                                      : "(" + SideEffects + Result + ")")}});
}

} // namespace fire
