// Internal helpers shared by the source files that implement Store.
#pragma once

#include "results/Store.h"
#include "support/Error.h"

#include <SQLiteCpp/SQLiteCpp.h>
#include <SQLiteCpp/VariadicBind.h>
#include <sqlite3.h>

namespace fire {

inline constexpr std::array TableNames = {"facts",    "plan",     "edits",
                                          "verdicts", "controls", "sources"};

/// Metadata: "FILE INDEX" maps to a reason, and "FILTER UNIT" to a count.
inline constexpr const char *UnanalyzedPrefix = "unanalyzed ",
                            *FilteredPrefix = "filtered ";

/// Runs \p Callback and converts an SQLite exception to a user-facing Error.
template <class Action> auto Store::translateErrors(Action Callback) const {
  try {
    return Callback();
  } catch (const SQLite::Exception &Exception) {
    int Code = Exception.getErrorCode();
    if (Code == SQLITE_FULL || Code == SQLITE_IOERR)
      throwError(
          "{}: {}. Completed results are saved; free disk space and run again",
          File.string(), Exception.what());
    if (Code == SQLITE_CORRUPT || Code == SQLITE_NOTADB || Code == SQLITE_ERROR)
      throwError("{}: the store is corrupt ({}) and was not modified. Move it, "
                 "or specify another directory with --results",
                 File.string(), Exception.what());
    throwError("{}: {}", File.string(), Exception.what());
  }
}

template <class... Values>
SQLite::Statement &bindParameters(SQLite::Statement &Query,
                                  const Values &...Parameters) {
  SQLite::bind(Query, Parameters...);
  return Query;
}

} // namespace fire
