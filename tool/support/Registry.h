// Static registration, so that a file can add a command, model or format
// without an edit to a central list.
#pragma once

#include <utility>
#include <vector>

namespace fire {

/// Every T that a Registration<T> has added, in unspecified order.
template <class T> std::vector<T> &getRegistry() {
  static std::vector<T> Entries;
  return Entries;
}

/// Declare at namespace scope: `const Registration<Command> Run({...});`.
template <class T> struct Registration {
  explicit Registration(T Entry) {
    getRegistry<T>().push_back(std::move(Entry));
  }
};

} // namespace fire
