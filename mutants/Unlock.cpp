#include "rewrite/mutation/Matchers.h"

#include "clang/AST/StmtOpenMP.h"

using namespace clang;

namespace fire {

static bool isLockType(QualType Type) {
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  return Class && Class->getIdentifier() &&
         (Class->getName().contains_insensitive("mutex") ||
          Class->getName().contains("Lock") ||
          Class->getName().ends_with("_lock") ||
          Class->getName().starts_with("lock") ||
          Class->getName().ends_with("inlock"));
}

/// A switch cannot skip the guard's construction, so it passes a private mutex.
static void dropGuard(Mutator &M, const SyntaxNode &N, const VarDecl &Guard) {
  const auto *Construct = dyn_cast_or_null<CXXConstructExpr>(
      Guard.getInit() ? Guard.getInit()->IgnoreImplicit() : nullptr);
  if (!Construct || !Construct->getNumArgs() || !isLockType(Guard.getType()))
    return;
  MutantSpec Mutation{{M.replaceStatement(N, "")}};
  for (const Expr *Argument : Construct->arguments()) {
    QualType Type = getWrittenExpression(Argument)->getType();
    bool IsPointer = Type->isPointerType();
    Type = IsPointer ? Type->getPointeeType() : Type;
    // A move-constructed guard already holds its lock.
    if (!isLockType(Type) ||
        M.Context.hasSameUnqualifiedType(Type, Guard.getType()) ||
        (!IsPointer && !getWrittenExpression(Argument)->isLValue()) ||
        !Type->getAsCXXRecordDecl()->hasDefaultConstructor() ||
        Type->getAsCXXRecordDecl()->isAbstract())
      return;
    Mutation.Switches.push_back(
        {N.findNode(getWrittenExpression(Argument)), SwitchKind::Replace,
         fmt::format("{}__FIRE_PRIVATE_MUTEX({}({}))", IsPointer ? "" : "*",
                     IsPointer ? "" : "&", M.getText(Argument))});
  }
  if (Guard.isReferenced() &&
      llvm::any_of(N.Owner->Nodes, [&](const SyntaxNode *Descendant) {
        return Descendant->getAs<DeclRefExpr>() &&
               Descendant->getAs<DeclRefExpr>()->getDecl() == &Guard;
      }))
    return M.skipMutant(N, "the guard is used again");
  M.addMutant(N, std::move(Mutation));
}

/// Returns the source text of the mutex that statement \p N locks or unlocks.
static std::string getMutexText(const Mutator &M, const SyntaxNode &N,
                                bool &IsLockCall) {
  llvm::StringRef Name = getCalleeName(N);
  IsLockCall = !Name.contains_insensitive("unlock") && Name != "omp_unset_lock";
  if (!isDiscarded(N))
    return "";
  if (isCallTo(N, {"pthread_mutex_lock", "pthread_mutex_unlock",
                   "pthread_spin_lock", "pthread_spin_unlock",
                   "pthread_rwlock_rdlock", "pthread_rwlock_wrlock",
                   "pthread_rwlock_unlock", "mtx_lock", "mtx_unlock",
                   "omp_set_lock", "omp_unset_lock"}))
    return M.getText(N.getAs<CallExpr>()->getArg(0));
  const auto *Method = N.getAs<CXXMemberCallExpr>();
  return Method &&
                 llvm::is_contained(
                     {"lock", "unlock", "lock_shared", "unlock_shared"},
                     Name.lower()) &&
                 isLockType(Method->getObjectType()) &&
                 !Method->getImplicitObjectArgument()->isImplicitCXXThis()
             ? M.getText(Method->getImplicitObjectArgument())
             : "";
}

/// Removes locks and unlocks together, because an unpaired call is undefined
/// behaviour.
static void dropLockPairs(Mutator &M, const SyntaxNode &N) {
  bool IsLockCall = false, EndsWithUnlock = false;
  std::string Mutex = getMutexText(M, N, IsLockCall);
  if (Mutex.empty() || !IsLockCall)
    return;
  MutantSpec Mutation;
  for (const SyntaxNode *Descendant : N.Owner->Nodes)
    if (Descendant->getAs<CallExpr>() &&
        getMutexText(M, *Descendant, IsLockCall) == Mutex) {
      if (Descendant->Index < N.Index)
        return;
      EndsWithUnlock = !IsLockCall;
      Mutation.Edits.push_back(M.replaceText(
          Descendant->Ast, getStatement(*Descendant) ? "" : "(void)0"));
      Mutation.Switches.push_back({Descendant, SwitchKind::Remove});
    }
  if (EndsWithUnlock)
    M.addMutant(N, std::move(Mutation));
}

FIRE_MUTANT("unlock", "resource",
            "Removes the locking of a critical section: a lock guard, a "
            "function's locks and unlocks of one mutex, or `omp critical`.") {
  if (N.getAs<OMPCriticalDirective>()) {
    std::optional<Range> RegionRange = M.Unit.getStatementRange(N);
    if (!RegionRange)
      return M.skipMutant(N, MacroBodyReason);
    Range PragmaRange =
        M.CurrentFile->getDirectives(*RegionRange).front().Extent;
    M.addMutant(N, {{{PragmaRange.Begin, PragmaRange.End, ""}}});
  } else if (const auto *DeclStatement = N.getAs<DeclStmt>();
             DeclStatement && DeclStatement->isSingleDecl() && N.IsStatement) {
    if (const auto *Guard = dyn_cast<VarDecl>(DeclStatement->getSingleDecl()))
      dropGuard(M, N, *Guard);
  } else if (N.getAs<CallExpr>()) {
    dropLockPairs(M, N);
  }
}

} // namespace fire
