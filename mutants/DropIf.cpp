#include "rewrite/mutation/Matchers.h"

using namespace clang;

namespace fire {

FIRE_MUTANT("drop-if", "field, MIA",
            "Removes an `if`, so that its statements always run.") {
  const auto *If = N.getAs<IfStmt>();
  if (const SyntaxNode *Condition =
          If && !If->getElse() && !If->getInit() ? getCondition(N) : nullptr)
    M.addMutant(N, {{M.replaceUpTo(If, If->getThen(), "")},
                    {{Condition, SwitchKind::ReplaceCondition, "1"}}});
}

} // namespace fire
