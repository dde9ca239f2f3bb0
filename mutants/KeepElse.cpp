#include "rewrite/mutation/Matchers.h"

using namespace clang;

namespace fire {

FIRE_MUTANT("keep-else", "field, MIEB",
            "Removes all of an `if` but the statements after `else`.") {
  const auto *If = N.getAs<IfStmt>();
  const SyntaxNode *Condition =
      If && If->getElse() && !If->getInit() ? getCondition(N) : nullptr;
  if (Condition && !(N.findNode(If->getThen())->ContentFlags & ContainsLabel))
    M.addMutant(N, {{M.replaceUpTo(If, If->getElse(), "")},
                    {{Condition, SwitchKind::ReplaceCondition, "0"}}});
}

} // namespace fire
