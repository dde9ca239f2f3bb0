#include "Database.h"

#include <sqlite3.h>

#include <stdexcept>

namespace {

class Sqlite final : public Database {
public:
  explicit Sqlite(const std::string &File) {
    sqlite3 *Connection = nullptr;
    int Status = sqlite3_open(File.c_str(), &Connection);
    Handle.reset(Connection);
    check(Status == SQLITE_OK);
    sqlite3_busy_timeout(Connection, 10'000);
    query("PRAGMA journal_mode = WAL", {});
    query("PRAGMA synchronous = OFF", {});
  }

  Rows query(const std::string &Sql, const Row &Values) override {
    sqlite3_stmt *Statement = nullptr;
    check(sqlite3_prepare_v2(Handle.get(), Sql.c_str(), -1, &Statement,
                             nullptr) == SQLITE_OK);
    std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt *)> Owner(
        Statement, sqlite3_finalize);
    for (size_t I = 0; I < Values.size(); ++I) {
      int Index = sqlite3_bind_parameter_index(
          Statement, ("$" + std::to_string(I + 1)).c_str());
      check(sqlite3_bind_text(Statement, Index, Values[I].c_str(), -1,
                              SQLITE_STATIC) == SQLITE_OK);
    }
    Rows Records;
    int Status = 0;
    while ((Status = sqlite3_step(Statement)) == SQLITE_ROW) {
      Row &Record = Records.emplace_back();
      for (int I = 0; I < sqlite3_column_count(Statement); ++I) {
        const auto *Text =
            reinterpret_cast<const char *>(sqlite3_column_text(Statement, I));
        Record.emplace_back(Text ? Text : "");
      }
    }
    check(Status == SQLITE_DONE);
    return Records;
  }

private:
  void check(bool Succeeded) const {
    if (!Succeeded)
      throw std::runtime_error(sqlite3_errmsg(Handle.get()));
  }

  std::unique_ptr<sqlite3, int (*)(sqlite3 *)> Handle{nullptr, sqlite3_close};
};

} // namespace

std::unique_ptr<Database> openSqlite(const std::string &File) {
  return std::make_unique<Sqlite>(File);
}
