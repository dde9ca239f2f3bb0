// Formats tables, plots and numbers as plain text.
#pragma once

#include "page/Page.h"

namespace fire::load {

/// Three significant digits, with no exponent; "-" for NaN.
std::string formatNumber(double Value);

std::string drawTable(const page::Table &Table);

/// Draws the polyline through \p X and \p Y as bars. X is in seconds from 0.
std::string drawPlot(const std::vector<double> &X, const std::vector<double> &Y,
                     int Height);

} // namespace fire::load
