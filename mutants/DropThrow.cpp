#include "rewrite/mutation/Matchers.h"

using namespace clang;

namespace fire {

FIRE_MUTANT("drop-throw", "classic",
            "Removes a `throw`, if the function can continue without it.") {
  if (N.getAs<CXXThrowExpr>() && getStatement(N) && !canFallOffEnd(N))
    removeNode(M, N);
}

} // namespace fire
