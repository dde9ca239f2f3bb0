// Coloured text and a progress line, enabled only on a terminal.
#pragma once

#include <cstdio>
#include <string>
#include <string_view>

namespace fire {

/// Whether \p Stream is a terminal that can redraw a line.
bool isTerminal(FILE *Stream);

enum class Colour { Bold = 1, Red = 31, Yellow = 33, Cyan = 36 };

/// Returns \p Text in colour if \p Stream is a terminal and NO_COLOR is empty;
/// otherwise unchanged. Apply escapeUnprintable() first.
std::string colourText(FILE *Stream, Colour TextColour, std::string_view Text);

/// Replaces the progress line on standard error, if that is a terminal. Empty
/// \p Text clears it.
void showProgress(std::string_view Text);

} // namespace fire
