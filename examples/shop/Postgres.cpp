#include "Database.h"

#include <postgresql/libpq-fe.h>

#include <stdexcept>

namespace {

class Postgres final : public Database {
public:
  explicit Postgres(const std::string &Url)
      : Handle(PQconnectdb(Url.c_str()), PQfinish) {
    check(PQstatus(Handle.get()) == CONNECTION_OK);
  }

  Rows query(const std::string &Sql, const Row &Values) override {
    std::vector<const char *> Texts;
    Texts.reserve(Values.size());
    for (const std::string &Value : Values)
      Texts.push_back(Value.c_str());
    std::unique_ptr<PGresult, void (*)(PGresult *)> Result(
        PQexecParams(Handle.get(), Sql.c_str(), static_cast<int>(Texts.size()),
                     nullptr, Texts.data(), nullptr, nullptr, 0),
        PQclear);
    ExecStatusType Status = PQresultStatus(Result.get());
    check(Status == PGRES_COMMAND_OK || Status == PGRES_TUPLES_OK);
    Rows Records(PQntuples(Result.get()));
    for (int I = 0; I < PQntuples(Result.get()); ++I)
      for (int J = 0; J < PQnfields(Result.get()); ++J)
        Records[I].emplace_back(PQgetvalue(Result.get(), I, J));
    return Records;
  }

private:
  void check(bool Succeeded) const {
    if (!Succeeded)
      throw std::runtime_error(PQerrorMessage(Handle.get()));
  }

  std::unique_ptr<PGconn, void (*)(PGconn *)> Handle;
};

} // namespace

std::unique_ptr<Database> openPostgres(const std::string &Url) {
  return std::make_unique<Postgres>(Url);
}
