#include "rewrite/mutation/Matchers.h"

using namespace clang;

namespace fire {

static bool isShadowed(const CodeBody &FunctionBody,
                       const ParmVarDecl &Parameter) {
  return llvm::any_of(FunctionBody.Nodes, [&](const SyntaxNode *Descendant) {
    return Descendant->getAs<DeclStmt>() &&
           llvm::any_of(
               Descendant->getAs<DeclStmt>()->decls(),
               [&](const Decl *LocalVariable) {
                 return isa<NamedDecl>(LocalVariable) &&
                        cast<NamedDecl>(LocalVariable)->getDeclName() ==
                            Parameter.getDeclName();
               });
  });
}

FIRE_MUTANT(
    "wrong-argument", "field, WPFV",
    "Passes another variable of the same type: a parameter of the caller.") {
  const auto *Call = N.getAs<CallExpr>();
  if (!Call || !N.Owner->Function || N.SkipReason ||
      isa<CXXOperatorCallExpr>(Call) || !isRemovableCall(M, N))
    return;
  for (const Expr *Argument : Call->arguments()) {
    const auto *Name = dyn_cast<DeclRefExpr>(getWrittenExpression(Argument));
    if (!Name || !isa<VarDecl>(Name->getDecl()) || Name->isTypeDependent())
      continue;
    for (const ParmVarDecl *Parameter : N.Owner->Function->parameters())
      if (Parameter != Name->getDecl() && !Parameter->getName().empty() &&
          !Parameter->isParameterPack() &&
          M.Context.hasSameType(Parameter->getType().getNonReferenceType(),
                                Name->getType()) &&
          !isShadowed(*N.Owner, *Parameter)) {
        M.addMutant(N, {{M.replaceText(Name, Parameter->getName().str())},
                        {{N.findNode(Name)}}});
        break;
      }
  }
}

} // namespace fire
