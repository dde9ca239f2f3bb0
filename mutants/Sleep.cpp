#include "rewrite/mutation/Matchers.h"

using namespace clang;

namespace fire {

FIRE_MUTANT("sleep", "resource",
            "Sleeps for 100 ms at the start of a function, or in a loop.") {
  const SyntaxNode *TargetBody = &N == N.Owner->Block ? &N : getLoopBody(N);
  const FunctionDecl *Function = N.Owner->Function;
  const SyntaxNode *Condition = getCondition(N);
  if (!TargetBody ||
      (Function->isConstexpr() && !N.Owner->Name.ends_with("lambda")) ||
      (N.getAs<DoStmt>() && Condition && Condition->SkipReason))
    return;
  // Declare usleep directly: <unistd.h> hides it in strict C, and declares many
  // short names that could collide.
  MutantSpec Mutation{.Switches = {{TargetBody, SwitchKind::InsertBefore,
                                    "__fire_sleep(100000)"}}};
  Mutation.Preamble =
      M.Context.getLangOpts().CPlusPlus &&
              M.Unit.Files.Manager.getMainFileID() == M.CurrentFile->Id
          ? "extern \"C\" int usleep(unsigned);"
          : "#ifdef __cplusplus\nextern \"C\"\n#endif\nint usleep(unsigned);";
  if (const auto *Block = TargetBody->getAs<CompoundStmt>())
    Mutation.Edits = {M.replaceText(Block->getLBracLoc(), "{ usleep(100000);")};
  else
    Mutation.Edits = {M.insertBefore(TargetBody->Ast, "{ usleep(100000); "),
                      M.insertAfterStatement(*TargetBody, " }")};
  M.addMutant(N, std::move(Mutation));
}

} // namespace fire
