// Builds a self-contained HTML page by appending elements. Every string is
// escaped, except the arguments of addMarkup, addStyle and addScript.
#pragma once

#include "page/Chart.h"

#include <string_view>

namespace fire::page {

/// A headline number, such as {"99th percentile", "4.2 ms"}.
struct Figure {
  std::string Label, Value;
};

struct Table {
  std::vector<std::string> Header;
  std::vector<std::vector<std::string>> Rows;
};

/// Numeric columns are right-aligned.
bool isNumericColumn(const Table &Content, size_t Column);

class Page {
public:
  explicit Page(std::string_view Title);

  void addHeading(std::string_view Text);
  void addParagraph(std::string_view Text);
  void addWarning(std::string_view Text);
  void addFigures(const std::vector<Figure> &Figures);
  void addTable(const Table &Content);
  /// Charts are side by side if the viewport is wide enough. A series name has
  /// the same colour in every chart of the page.
  void addCharts(const std::vector<Chart> &Charts);
  void addTree(const Tree &Plot);

  /// Adds trusted markup. The caller must pass user input through escapeHtml().
  void addMarkup(std::string_view Html);
  /// Embeds JSON that a script reads with `fire.data(Name)`.
  void addData(std::string_view Name, std::string_view Json);
  /// Embeds compressed JSON that a script reads with `await fire.unpack(Name)`.
  void addCompressedData(std::string_view Name, std::string_view Json);
  void addStyle(std::string_view Css);
  /// Adds a trusted script. It runs after page.js, once the page is parsed.
  void addScript(std::string_view Script);

  std::string renderHtml() const;

private:
  void addPlot(std::string_view Json);

  std::string Title, Styles, Body, Scripts;
  unsigned ChartCount = 0;
};

/// Escapes \p Text for use in element content or a quoted attribute.
std::string escapeHtml(std::string_view Text);

} // namespace fire::page
