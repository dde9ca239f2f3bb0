#include "rewrite/model/MarkerTable.h"

#include "support/Text.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"

#include <fmt/core.h>

namespace fire {

static const std::vector<std::string> MarkerKeywords = {
    "inject", "skip", "skip-begin", "skip-end"};

/// Prose may start with "fire:" too, so only text within a small edit distance
/// of a marker counts as a misspelling.
static bool isMisspelledMarker(llvm::StringRef Text, llvm::StringRef Keyword,
                               bool HasPrefix) {
  if (HasPrefix && Text.ends_with(Keyword) && Text.count(' ') <= 1)
    return true;
  return llvm::any_of(MarkerKeywords, [&](const std::string &ValidKeyword) {
    return HasPrefix ? Keyword.starts_with(ValidKeyword) ||
                           Keyword.edit_distance(ValidKeyword) <=
                               ValidKeyword.size() / 3
                     : Text.size() < 20 &&
                           Text.edit_distance("fire: " + ValidKeyword) <= 2;
  });
}

void MarkerTable::readComment(std::string_view Comment, unsigned Line,
                              bool IsOnOwnLine) {
  llvm::StringRef Body = llvm::StringRef(Comment).trim("/*!< \t\r\n");
  if (!Body.starts_with_insensitive("f"))
    return;
  std::string Text = Body.take_front(80).lower();
  llvm::StringRef Remainder = Text;
  bool HasPrefix = Remainder.consume_front("fire:");
  auto ConsumeKeyword = [&] {
    Remainder = Remainder.ltrim();
    llvm::StringRef Keyword = Remainder.take_while(
        [](char C) { return isalnum(C) || C == '-' || C == '_'; });
    Remainder = Remainder.drop_front(Keyword.size());
    return Keyword.str();
  };
  std::string Keyword = HasPrefix ? ConsumeKeyword() : "";
  if (Keyword == "skip")
    if (std::string Suffix = ConsumeKeyword();
        Remainder.empty() && (Suffix == "begin" || Suffix == "end"))
      Keyword += "-" + Suffix;

  if (Keyword == "skip" || Keyword == "inject") {
    PendingMarkers.push_back(Keyword == "skip" ? &MarkerTable::SkipLines
                                               : &MarkerTable::InjectLines);
    if (!IsOnOwnLine)
      attachPendingMarkers(Line);
  } else if (Keyword == "skip-begin" && !RegionStart) {
    RegionStart = Line;
  } else if (Keyword == "skip-end" && RegionStart) {
    SkipRegions.emplace_back(std::exchange(RegionStart, 0), Line);
  } else if (llvm::is_contained(MarkerKeywords, Keyword)) {
    Errors[Line] = RegionStart ? "'fire: skip-begin' inside another"
                               : "'fire: skip-end' without 'fire: skip-begin'";
  } else if (isMisspelledMarker(Text, Keyword, HasPrefix)) {
    std::vector<std::string> ValidMarkers = MarkerKeywords;
    for (std::string &Marker : ValidMarkers)
      Marker.insert(0, "fire: ");
    Errors[Line] = fmt::format(
        "unknown marker '{}'{}", Body.take_front(80).str(),
        formatSuggestion(HasPrefix ? "fire: " + Keyword : Text, ValidMarkers));
  }
}

void MarkerTable::attachPendingMarkers(unsigned CodeLine) {
  for (auto LineSet : std::exchange(PendingMarkers, {}))
    (this->*LineSet).insert(CodeLine);
}

void MarkerTable::finishParsing() {
  if (RegionStart)
    Errors[RegionStart] = "'fire: skip-begin' without 'fire: skip-end'";
  UnclaimedLines = InjectLines;
}

bool MarkerTable::isLineSkipped(unsigned Line) const {
  return SkipLines.count(Line) || llvm::any_of(SkipRegions, [&](auto Region) {
           return Region.first <= Line && Line <= Region.second;
         });
}

bool MarkerTable::isHeadSkipped(unsigned FirstLine, unsigned LastLine) const {
  auto It = SkipLines.lower_bound(FirstLine);
  return It != SkipLines.end() && *It <= LastLine;
}

bool MarkerTable::claimInjectMarker(unsigned FirstLine, unsigned LastLine) {
  auto It = InjectLines.lower_bound(FirstLine);
  if (It == InjectLines.end() || *It > LastLine)
    return false;
  UnclaimedLines.erase(*It);
  return true;
}

} // namespace fire
