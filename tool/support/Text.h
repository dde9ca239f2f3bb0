// String utilities: splitting, escaping and spelling suggestions.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace fire {

std::string_view trimWhitespace(std::string_view Text);
std::string toLowerCase(std::string_view Text);

/// Splits \p Text at \p Separator into trimmed, non-empty tokens.
std::vector<std::string> splitList(std::string_view Text, char Separator = ',');

/// Returns "; did you mean 'x'?" for the candidate nearest to \p Name, or an
/// empty string if \p Candidates is empty.
std::string formatSuggestion(std::string_view Name,
                             const std::vector<std::string> &Candidates);

/// Escapes invalid UTF-8 bytes and control characters other than tab and
/// newline as \xNN, so that \p Text cannot inject terminal escape sequences.
std::string escapeUnprintable(std::string_view Text);

/// Quotes \p Argument as one argument of a shell command.
std::string quoteShellArgument(std::string_view Argument);

} // namespace fire
