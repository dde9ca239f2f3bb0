// The 14 web interactions of TPC-W, as functions from a request to HTML.
#pragma once

#include "Database.h"

#include <atomic>
#include <map>

/// The most recently allocated ids.
struct Counters {
  explicit Counters(Database &Shop);
  std::atomic<int> Cart = 0, Customer, Order;
};

struct Visit {
  /// A field of the query or the form; \p Default if there is none.
  std::string field(const std::string &Name, const std::string &Default) const;
  /// Like field(), but throws std::invalid_argument unless it is a number.
  std::string number(const std::string &Name, int Default = 1) const;

  Database &Shop;
  Counters &Last;
  const std::multimap<std::string, std::string> &Fields;
  /// From the visitor's cookie.
  std::string Cart;
};

struct Page {
  const char *Path, *Title;
  std::string (*Render)(const Visit &);
};

const std::vector<Page> &pages();
