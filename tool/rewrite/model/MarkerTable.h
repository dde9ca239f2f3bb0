// Parses the "fire:" comments of one file, and indexes them by the lines that
// they apply to.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

namespace fire {

class MarkerTable {
public:
  /// If \p IsOnOwnLine, the marker applies to the next line of code.
  void readComment(std::string_view Comment, unsigned Line, bool IsOnOwnLine);
  bool hasPendingMarkers() const { return !PendingMarkers.empty(); }
  void attachPendingMarkers(unsigned CodeLine);
  void finishParsing();

  bool isLineSkipped(unsigned Line) const;
  /// The declaration's head spans \p FirstLine to \p LastLine.
  bool isHeadSkipped(unsigned FirstLine, unsigned LastLine) const;
  bool claimInjectMarker(unsigned FirstLine, unsigned LastLine);

  /// Error messages, by line.
  std::map<unsigned, std::string> Errors;
  /// The lines of "inject" markers that no declaration has claimed.
  std::set<unsigned> UnclaimedLines;

private:
  std::set<unsigned> SkipLines, InjectLines;
  std::vector<std::set<unsigned> MarkerTable::*> PendingMarkers;
  std::vector<std::pair<unsigned, unsigned>> SkipRegions;
  unsigned RegionStart = 0;
};

} // namespace fire
