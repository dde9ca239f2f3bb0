#include "page/Page.h"

#include "support/Text.h"

#include <fmt/core.h>
#include <openssl/evp.h>
#include <zlib.h>

#include <algorithm>

// Defined in Assets.c.
extern "C" const char FireChartLibrary[], FirePageStyle[], FirePageScript[];

namespace fire::page {

std::string escapeHtml(std::string_view Text) {
  std::string EscapedText;
  for (char C : escapeUnprintable(Text)) {
    if (std::string_view("&<>\"'").contains(C))
      EscapedText += fmt::format("&#{};", int{C});
    else
      EscapedText += C;
  }
  return EscapedText;
}

Page::Page(std::string_view Title) : Title(escapeHtml(Title)) {}

void Page::addHeading(std::string_view Text) {
  Body += fmt::format("<h2>{}</h2>\n", escapeHtml(Text));
}

void Page::addParagraph(std::string_view Text) {
  Body += fmt::format("<p>{}</p>\n", escapeHtml(Text));
}

void Page::addWarning(std::string_view Text) {
  Body += fmt::format("<p class=\"warning\">{}</p>\n", escapeHtml(Text));
}

void Page::addFigures(const std::vector<Figure> &Figures) {
  Body += "<dl class=\"figures\">";
  for (const Figure &Metric : Figures)
    Body += fmt::format("<div><dt>{}</dt><dd>{}</dd></div>",
                        escapeHtml(Metric.Label), escapeHtml(Metric.Value));
  Body += "</dl>\n";
}

bool isNumericColumn(const Table &Content, size_t Column) {
  return Column > 0 && std::ranges::all_of(Content.Rows, [&](const auto &Row) {
           return Column >= Row.size() || Row[Column].empty() ||
                  Row[Column].find_first_of("+-0123456789") == 0;
         });
}

void Page::addTable(const Table &Content) {
  std::vector<const char *> Classes;
  Classes.reserve(Content.Header.size());
  for (size_t Column = 0; Column < Content.Header.size(); ++Column)
    Classes.push_back(isNumericColumn(Content, Column) ? " class=\"number\""
                                                       : "");
  auto AddRow = [&](const char *Tag, const std::vector<std::string> &Row) {
    Body += "<tr>";
    for (size_t Column = 0; Column < Row.size(); ++Column)
      Body += fmt::format("<{0}{1}>{2}</{0}>", Tag, Classes.at(Column),
                          escapeHtml(Row[Column]));
    Body += "</tr>\n";
  };
  Body += "<div class=\"table\" tabindex=\"0\"><table><thead>";
  AddRow("th", Content.Header);
  Body += "</thead><tbody>";
  for (const auto &Row : Content.Rows)
    AddRow("td", Row);
  Body += "</tbody></table></div>\n";
}

void Page::addPlot(std::string_view Json) {
  std::string Name = fmt::format("chart-{}", ++ChartCount);
  Body += fmt::format("<figure data-chart=\"{}\"></figure>\n", Name);
  addData(Name, Json);
}

void Page::addCharts(const std::vector<Chart> &Charts) {
  Body += "<div class=\"charts\">\n";
  for (const Chart &Plot : Charts)
    addPlot(toJson(Plot));
  Body += "</div>\n";
}

void Page::addTree(const Tree &Plot) { addPlot(toJson(Plot)); }

void Page::addMarkup(std::string_view Html) { Body += Html; }

void Page::addData(std::string_view Name, std::string_view Json) {
  Body += fmt::format("<script type=\"application/json\" id=\"{}\">",
                      escapeHtml(Name));
  // JSON has '<' only inside strings, where it could end the element.
  for (char C : Json)
    Body += C == '<' ? std::string_view("\\u003c") : std::string_view(&C, 1);
  Body += "</script>\n";
}

void Page::addCompressedData(std::string_view Name, std::string_view Json) {
  uLongf Size = compressBound(Json.size());
  std::vector<Bytef> CompressedBytes(Size);
  if (compress2(CompressedBytes.data(), &Size,
                reinterpret_cast<const Bytef *>(Json.data()), Json.size(),
                3) != Z_OK)
    throw std::bad_alloc();
  std::string Base64(Size / 3 * 4 + 5, 0);
  Base64.resize(EVP_EncodeBlock(reinterpret_cast<Bytef *>(Base64.data()),
                                CompressedBytes.data(), int(Size)));
  Body +=
      fmt::format("<script type=\"application/zlib\" id=\"{}\">{}</script>\n",
                  escapeHtml(Name), Base64);
}

void Page::addStyle(std::string_view Css) { Styles += Css; }

void Page::addScript(std::string_view Script) {
  Scripts += fmt::format("<script>{}</script>\n", Script);
}

std::string Page::renderHtml() const {
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'">
<title>{0}</title>
<style>{1}{6}</style>
</head>
<body>
<header><h1>{0}</h1><button id="theme" type="button">Light or dark</button></header>
<main>
{2}</main>
<script>{3}</script>
<script>{4}</script>
{5}</body>
</html>
)",
                     Title, FirePageStyle, Body, FireChartLibrary,
                     FirePageScript, Scripts, Styles);
}

} // namespace fire::page
