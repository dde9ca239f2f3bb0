#include "rewrite/mutation/Matchers.h"

#include "clang/AST/StmtOpenMP.h"

using namespace clang;

namespace fire {

static void lockRegion(Mutator &M, const SyntaxNode &N,
                       const OMPExecutableDirective &Region) {
  const SyntaxNode *RegionBody = nullptr;
  if (isa<OMPParallelForDirective, OMPForDirective>(Region)) {
    RegionBody = &N;
    for (unsigned RemainingLoops =
             cast<OMPLoopDirective>(Region).getLoopsNumber();
         RemainingLoops && RegionBody; --RemainingLoops) {
      while (!RegionBody->Children.empty() && !getLoopBody(*RegionBody))
        RegionBody = RegionBody->Children.front();
      RegionBody = getLoopBody(*RegionBody);
    }
  } else if (isa<OMPParallelDirective>(Region)) {
    RegionBody = N.Children.front();
  }
  // OpenMP forbids a jump out of a critical section, and a barrier inside one.
  if (!RegionBody || RegionBody->ContentFlags & ContainsOpenMPDirective ||
      llvm::any_of(RegionBody->getSubtree(), [](const SyntaxNode *Descendant) {
        return Descendant->getAs<ContinueStmt>();
      }))
    return;
  M.addMutant(*RegionBody,
              {{M.insertBefore(RegionBody->Ast,
                               "_Pragma(\"omp critical(needless)\") ")},
               {{RegionBody, SwitchKind::ReplaceStatement}}});
}

static void lockFunction(Mutator &M, const CodeBody &ThreadBody) {
  M.CurrentFile = ThreadBody.File;
  MutantSpec Mutation{
      .Switches = {{ThreadBody.Block, SwitchKind::DeclareVariable,
                    "__FIRE_LOCK(" FIRE_NUMBER "," FIRE_HIT ")"}}};
  if (M.Context.getLangOpts().CPlusPlus11) {
    Mutation.Preamble = "#include <mutex>";
    Mutation.Edits = {M.insertAtEntry(
        ThreadBody, " static std::mutex needless; "
                    "std::lock_guard<std::mutex> held(needless);")};
  } else {
    Mutation.Edits = {M.insertAtEntry(
        ThreadBody,
        " static pthread_mutex_t needless = PTHREAD_MUTEX_INITIALIZER; "
        "pthread_mutex_lock(&needless);")};
    for (const SyntaxNode *Descendant : ThreadBody.Nodes)
      if (Descendant->getAs<ReturnStmt>() ||
          (isCallTo(*Descendant, {"pthread_exit"}) &&
           getStatement(*Descendant)))
        Mutation.Edits.insert(
            Mutation.Edits.end(),
            {M.insertBefore(Descendant->Ast,
                            "{ pthread_mutex_unlock(&needless); "),
             M.insertAfterStatement(*Descendant, " }")});
  }
  // The switch would still hold the lock after pthread_exit.
  Mutation.IsSwitchable =
      llvm::none_of(ThreadBody.Nodes, [](const SyntaxNode *Descendant) {
        return isCallTo(*Descendant, {"pthread_exit"});
      });
  M.addMutant(*ThreadBody.Block, std::move(Mutation));
}

FIRE_MUTANT("lock", "resource",
            "Adds a redundant lock around the body of an OpenMP region or a "
            "thread function.") {
  if (const auto *Region = N.getAs<OMPExecutableDirective>())
    return lockRegion(M, N, *Region);
  for (const CodeBody *ThreadBody : getThreadBodies(M, N))
    if (!ThreadBody->Block->Children.empty() &&
        (!ThreadBody->Function->isConstexpr() ||
         ThreadBody->Name.ends_with("lambda")))
      lockFunction(M, *ThreadBody);
}

} // namespace fire
