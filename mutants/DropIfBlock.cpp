#include "rewrite/mutation/Matchers.h"

using namespace clang;

namespace fire {

FIRE_MUTANT("drop-if-block", "field, MIFS",
            "Removes an `if` with its statements.") {
  const auto *If = N.getAs<IfStmt>();
  if (If && !If->getElse() && getCondition(N) && !getCondition(N)->SkipReason &&
      !(N.ContentFlags & ContainsLabel))
    removeNode(M, N);
}

} // namespace fire
