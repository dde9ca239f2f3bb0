// Serialisation helpers shared by the JSON-based report formats.
#pragma once

#include <nlohmann/json.hpp>

namespace fire {

using Json = nlohmann::ordered_json;

/// Escapes all non-ASCII and control characters.
inline std::string dumpJson(const Json &Value) {
  return Value.dump(-1, ' ', true, Json::error_handler_t::replace);
}

/// Appends \p Value on a new line to the unclosed array at the end of \p Text.
/// A JSON tree of all the experiments would take ten times the memory.
inline void appendJsonElement(std::string &Text, const Json &Value) {
  Text += Text.ends_with('[') ? "\n" : ",\n";
  Text += dumpJson(Value);
}

} // namespace fire
