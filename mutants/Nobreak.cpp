#include "rewrite/mutation/Matchers.h"

using namespace clang;

namespace fire {

/// Whether \p Break is followed by the end of \p Switch or by another break.
static bool isRedundantBreak(const SyntaxNode &Break,
                             const SyntaxNode &Switch) {
  for (const SyntaxNode *Ancestor = &Break; Ancestor->Parent != &Switch;
       Ancestor = Ancestor->Parent) {
    if (!Ancestor->Parent->getAs<CompoundStmt>() ||
        Ancestor->Parent->Children.back() == Ancestor)
      continue;
    const SyntaxNode *Next = Break.Owner->Nodes[Ancestor->LastIndex + 1];
    while (Next->getAs<SwitchCase>())
      Next = Next->Children.back();
    return Next->getAs<BreakStmt>();
  }
  return true;
}

FIRE_MUTANT("nobreak", "resource",
            "Removes a `break` from a `switch` or a loop.") {
  if (!N.getAs<BreakStmt>())
    return;
  const SyntaxNode *BreakTarget = N.Parent;
  while (BreakTarget && !BreakTarget->getAs<SwitchStmt>() &&
         !getLoopBody(*BreakTarget))
    BreakTarget = BreakTarget->Parent;
  if (BreakTarget &&
      !(BreakTarget->getAs<SwitchStmt>() && isRedundantBreak(N, *BreakTarget)))
    removeNode(M, N);
}

} // namespace fire
