#include "rewrite/mutation/Matchers.h"

using namespace clang;

namespace fire {

FIRE_MUTANT("drop-and", "field, MLAC",
            "Removes one operand of `&&` from a condition.") {
  removeClauses(M, N, BO_LAnd);
}

} // namespace fire
