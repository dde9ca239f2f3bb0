#include "load/report/Terminal.h"

#include "support/Text.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace fire::load {

std::string formatNumber(double Value) {
  if (!std::isfinite(Value))
    return "-";
  int Decimals =
      Value ? std::clamp(
                  2 - static_cast<int>(std::floor(std::log10(std::abs(Value)))),
                  0, 6)
            : 0;
  std::string Text = fmt::format("{:.{}f}", Value, Decimals);
  if (Decimals)
    Text.erase(Text.find_last_not_of('0') + 1);
  if (Text.ends_with('.'))
    Text.pop_back();
  return Text == "-0" ? "0" : Text;
}

std::string drawTable(const page::Table &Table) {
  std::vector<std::vector<std::string>> Rows = Table.Rows;
  Rows.insert(Rows.begin(), Table.Header);
  std::vector<size_t> Widths(Table.Header.size());
  for (auto &Row : Rows)
    for (size_t I = 0; I < Row.size(); ++I) {
      std::ranges::replace(Row[I], '\n', ' ');
      Row[I] = escapeUnprintable(Row[I]);
      Widths[I] = std::max(Widths[I], Row[I].size());
    }
  std::vector<bool> IsNumeric;
  IsNumeric.reserve(Widths.size());
  for (size_t I = 0; I < Widths.size(); ++I)
    IsNumeric.push_back(page::isNumericColumn(Table, I));
  std::string Text;
  for (const auto &Row : Rows) {
    for (size_t I = 0; I < Row.size(); ++I)
      Text += IsNumeric[I] ? fmt::format("{:>{}}  ", Row[I], Widths[I])
                           : fmt::format("{:<{}}  ", Row[I], Widths[I]);
    Text.erase(Text.find_last_not_of(' ') + 1);
    Text += '\n';
  }
  return Text;
}

std::string drawPlot(const std::vector<double> &X, const std::vector<double> &Y,
                     int Height) {
  constexpr int Width = 64;
  const char *BlockGlyphs[] = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  if (X.size() < 2)
    return {};
  // Each column shows the maximum of its range, to preserve peaks.
  std::vector<double> Columns(Width);
  auto UpdateColumn = [&](int Column, double Value) {
    Columns[Column] = std::fmax(Columns[Column], Value);
  };
  for (int Column = 0; Column < Width; ++Column) {
    double StartTime = X.back() * Column / Width,
           EndTime = X.back() * (Column + 1) / Width;
    double Midpoint = (StartTime + EndTime) / 2;
    size_t NextIndex = std::clamp<size_t>(
        std::ranges::upper_bound(X, Midpoint) - X.begin(), 1, X.size() - 1);
    double Fraction = std::clamp((Midpoint - X[NextIndex - 1]) /
                                     (X[NextIndex] - X[NextIndex - 1]),
                                 0.0, 1.0);
    UpdateColumn(Column, std::lerp(Y[NextIndex - 1], Y[NextIndex], Fraction));
    for (auto It = std::ranges::upper_bound(X, StartTime);
         It != X.end() && *It < EndTime; ++It)
      UpdateColumn(Column, Y[It - X.begin()]);
  }
  double MaxValue = std::ranges::max(Columns);
  std::string Text;
  for (int Row = Height; Row-- > 0;) {
    Text += fmt::format("{:>9} │", Row == Height - 1 ? formatNumber(MaxValue)
                                   : Row             ? ""
                                                     : "0");
    for (double Value : Columns)
      Text +=
          BlockGlyphs[MaxValue ? std::clamp<long>(
                                     std::lround(
                                         (Value / MaxValue * Height - Row) * 8),
                                     0, 8)
                               : 0];
    Text.erase(Text.find_last_not_of(' ') + 1);
    Text += '\n';
  }
  return Text + fmt::format("{:>11}0{:>{}}\n", "",
                            formatNumber(X.back()) + " s", Width - 1);
}

} // namespace fire::load
