#include "page/Page.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

using namespace fire::page;

TEST(Page, EscapesUserInput) {
  std::string Text = "</script><img src=x onerror=\"alert('x')\">\x1b\xff";
  Page Document(Text);
  Document.addHeading(Text);
  Document.addParagraph(Text);
  Document.addWarning(Text);
  Document.addFigures({{Text, Text}});
  Document.addTable({{Text}, {{Text}}});
  Document.addCharts({{.Title = Text,
                       .X = {Text},
                       .DataSeries = {{Text, {1}, {2}}},
                       .Categories = {Text},
                       .Spans = {{0, 1, Text}}}});
  std::string Html = Document.renderHtml();
  EXPECT_FALSE(Html.contains("<img"));
  EXPECT_FALSE(Html.contains('\x1b'));
  EXPECT_TRUE(Html.contains("<h2>&#60;/script&#62;&#60;img"));
  EXPECT_TRUE(Html.contains(R"("name":"\u003c/script>)"));
}

TEST(Page, RightAlignsNumericColumns) {
  Page Document("t");
  Document.addTable({{"name", "time", "note"}, {{"a", "1 ms", "slow"}}});
  EXPECT_TRUE(Document.renderHtml().contains(
      "<td>a</td><td class=\"number\">1 ms</td><td>slow</td>"));
}

TEST(Chart, DownsamplingPreservesExtrema) {
  Series Line{"long"};
  for (int I = 0; I < 100'000; ++I) {
    Line.X.push_back(I);
    Line.Y.push_back(I == 54'321 ? 777.5 : I == 777 ? -33.5 : I % 7);
  }
  std::string Json = toJson({.DataSeries = {Line}});
  EXPECT_LT(std::ranges::count(Json, ','), 4100);
  EXPECT_TRUE(Json.contains("777.5"));
  EXPECT_TRUE(Json.contains("-33.5"));
}

TEST(Chart, SerializesNanAsNull) {
  EXPECT_TRUE(
      toJson({.DataSeries = {{"a", {0, 1}, {NAN, 2}}}}).contains("[null,2.0]"));
}
