// The shop's tables and synthetic rows, in SQL that both databases accept.
#include "Database.h"

void createCatalogue(Database &Shop) {
  Shop.query("BEGIN");
  for (const char *Table :
       {"item (id INTEGER PRIMARY KEY, title TEXT, author TEXT, subject "
        "INTEGER,"
        " published INTEGER, cents INTEGER, stock INTEGER, related INTEGER)",
        "customer (id INTEGER PRIMARY KEY, name TEXT, discount INTEGER)",
        "orders (id INTEGER PRIMARY KEY, customer INTEGER)",
        "order_line (orders INTEGER, item INTEGER, quantity INTEGER)",
        "cart_line (cart INTEGER, item INTEGER, quantity INTEGER, PRIMARY KEY "
        "(cart, item))"})
    Shop.query(std::string("CREATE TABLE IF NOT EXISTS ") + Table);

  if (Shop.query("SELECT id FROM item LIMIT 1").empty()) {
    auto Fill = [&](const std::string &Table, int Count,
                    const std::string &Columns) {
      Shop.query("WITH RECURSIVE series(n) AS (SELECT 1 UNION ALL SELECT n + 1 "
                 "FROM series WHERE n < " +
                 std::to_string(Count) + ") INSERT INTO " + Table + " SELECT " +
                 Columns + " FROM series");
    };
    std::string Items = std::to_string(ItemCount);
    Fill("item", ItemCount,
         "n, 'Book ' || n, 'Author ' || (n % 2500), n % " +
             std::to_string(SubjectCount) +
             ", n * 37 % 9000, 500 + n * 13 % 4000, 30, 1 + n * 7 % " + Items);
    Fill("customer", CustomerCount, "n, 'Customer ' || n, n % 20");
    Fill("orders", CustomerCount, "n, n");
    Fill("order_line", 3 * CustomerCount,
         "(n + 2) / 3, 1 + n * n % " + Items + ", 1 + n % 4");
    Shop.query("CREATE INDEX by_subject ON item (subject)");
    Shop.query("CREATE INDEX by_customer ON orders (customer)");
    Shop.query("CREATE INDEX by_order ON order_line (orders)");
    Shop.query("ANALYZE");
  }
  Shop.query("DELETE FROM cart_line");
  Shop.query("COMMIT");
}
