// One connection to the shop's database. Failures are thrown.
#pragma once

#include <memory>
#include <string>
#include <vector>

using Row = std::vector<std::string>;
using Rows = std::vector<Row>;

class Database {
public:
  virtual ~Database() = default;
  /// Runs one statement, with \p Values for $1, $2 and so on.
  virtual Rows query(const std::string &Sql, const Row &Values = {}) = 0;
};

std::unique_ptr<Database> openSqlite(const std::string &File);
std::unique_ptr<Database> openPostgres(const std::string &Url);

constexpr int ItemCount = 10'000, CustomerCount = 5'000, SubjectCount = 24;

/// Creates and populates the tables, unless they exist.
void createCatalogue(Database &Shop);
