#include "results/Redaction.h"

#include <algorithm>
#include <array>
#include <filesystem>

namespace fire {

/// A shorter value would match ordinary words. Of a longer one, a part counts
/// from MinPartLength on, as output may be truncated.
constexpr size_t MinLength = 6, MinPartLength = 12;

static bool isHarmless(const std::string &Name, const std::string &Value) {
  constexpr auto Names = std::to_array<std::string_view>(
      {"USER", "LOGNAME", "HOSTNAME", "LANG", "LANGUAGE", "TERM", "COLORTERM",
       "CC", "CXX", "LS_COLORS"});
  std::error_code IgnoredError;
  return std::ranges::contains(Names, Name) || Name.starts_with("LC_") ||
         Name.ends_with("PATH") || Name.ends_with("FLAGS") ||
         (Value.starts_with('/') &&
          std::filesystem::exists(Value, IgnoredError));
}

Redactor::Redactor(EnvironmentMap Environment)
    : Variables(std::move(Environment)) {
  for (const auto &Variable : Variables) {
    std::string_view Value = Variable.second;
    if (!isHarmless(Variable.first, Variable.second))
      for (size_t Offset = 0; Offset + MinLength <= Value.size(); ++Offset)
        Windows.emplace(Value.substr(Offset, MinLength),
                        std::pair(&Variable, Offset));
  }
}

std::string Redactor::redactText(std::string_view Text) const {
  std::string Result;
  while (!Text.empty()) {
    size_t MaxLength = 0;
    const std::string *Name = nullptr;
    for (auto [It, End] = Windows.equal_range(Text.substr(0, MinLength));
         It != End; ++It) {
      const auto &[Variable, Offset] = It->second;
      size_t Length =
          std::ranges::mismatch(
              Text, std::string_view(Variable->second).substr(Offset))
              .in1 -
          Text.begin();
      if (Length > MaxLength &&
          Length >= std::min(Variable->second.size(), MinPartLength)) {
        MaxLength = Length;
        Name = &Variable->first;
      }
    }
    if (Name)
      Result += "[$" + *Name + ']';
    else
      Result += Text.front();
    Text.remove_prefix(std::max<size_t>(MaxLength, 1));
  }
  return Result;
}

std::string redactSecrets(std::string_view Text) {
  static const Redactor Instance(getEnvironment());
  return Instance.redactText(Text);
}

} // namespace fire
