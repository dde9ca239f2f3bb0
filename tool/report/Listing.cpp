#include "report/Listing.h"

#include "faults/Variant.h"
#include "support/Text.h"

#include <utf8.h>

#include <algorithm>

namespace fire {

Listing::Listing(std::string_view Bytes)
    : Bytes(Bytes), BomSize(Bytes.starts_with("\xef\xbb\xbf") ? 3 : 0),
      Lines(1) {
  for (size_t I = 0; I < Bytes.size(); ++I) {
    char C = Bytes[I];
    // As in Clang, a lone carriage return also ends a line.
    if (C == '\n' || (C == '\r' && Bytes.substr(I + 1, 1) != "\n"))
      Lines.push_back({I + 1});
    else if ((C < ' ' || C > '~') && C != '\t' && C != '\r')
      Lines.back().IsAscii = false;
  }
}

std::string formatListingText(std::string_view Code) {
  std::string Text;
  for (size_t I = 0; I < Code.size(); ++I)
    if (Code[I] != '\r')
      Text += Code[I];
    else if (Code.substr(I + 1, 1) != "\n")
      Text += '\n';
  return escapeUnprintable(Text);
}

std::string Listing::getText() const {
  return formatListingText(Bytes.substr(BomSize));
}

Listing::Position
Listing::getPosition(size_t Offset,
                     std::string (*Render)(std::string_view)) const {
  Offset = std::clamp(Offset, BomSize, Bytes.size());
  auto It = std::ranges::upper_bound(Lines, Offset, {}, &Line::Start) - 1;
  size_t Start = std::max(It->Start, BomSize);
  std::string_view Prefix = Bytes.substr(Start, Offset - Start);
  Prefix.remove_suffix(Prefix.ends_with('\r'));
  size_t Width =
      It->IsAscii ? Prefix.size() : utf8::utf8to16(Render(Prefix)).size();
  return {unsigned(It - Lines.begin() + 1), unsigned(Width + 1)};
}

Listing::Position Listing::getTextPosition(size_t Offset) const {
  return getPosition(Offset, escapeUnprintable);
}

Listing::Position Listing::getFilePosition(size_t Offset) const {
  return getPosition(Offset, [](std::string_view Text) {
    // Treat an invalid UTF-8 byte as one character of an 8-bit encoding.
    std::string Valid(Text);
    for (auto It = Valid.begin();
         (It = utf8::find_invalid(It, Valid.end())) != Valid.end();)
      *It = '?';
    return Valid;
  });
}

size_t Listing::getOffset(unsigned LineNumber, unsigned Column) const {
  size_t Start =
      Lines[std::clamp<size_t>(LineNumber, 1, Lines.size()) - 1].Start;
  return std::min(Start + std::max(Column, 1U) - 1, Bytes.size());
}

std::vector<Edit> Listing::getEdits(const Experiment &Experiment) const {
  std::vector<Edit> Edits = Experiment.Edits;
  if (Edits.size() > 1 && Edits[0].Text.find("\n#line ") != std::string::npos)
    Edits.erase(Edits.begin());
  size_t PreviousEnd = 0;
  for (const Edit &Change : Edits) {
    if (Change.Begin < PreviousEnd || Change.End < Change.Begin ||
        Change.End > Bytes.size())
      return {};
    PreviousEnd = Change.End;
  }
  return Edits;
}

Listing::Range Listing::getRange(const Experiment &Experiment) const {
  if (std::vector<Edit> Edits = getEdits(Experiment); !Edits.empty())
    return {Edits.front().Begin, Edits.back().End};
  size_t Begin = getOffset(Experiment.Line, Experiment.Column);
  size_t End =
      std::max(Begin, getOffset(Experiment.EndLine, Experiment.EndColumn));
  // Extend an empty range over the identifier that starts there.
  if (End == Begin)
    while (
        End < Bytes.size() &&
        (isalnum(static_cast<unsigned char>(Bytes[End])) || Bytes[End] == '_'))
      ++End;
  return {Begin, End};
}

std::string Listing::getReplacement(const Experiment &Experiment) const {
  auto [Begin, End] = getRange(Experiment);
  return formatListingText(applyEdits(Bytes.substr(Begin, End - Begin),
                                      getEdits(Experiment), Begin));
}

std::map<std::string, Listing> listSources(const Results &Results) {
  std::map<std::string, Listing> Listings;
  for (const auto &[File, Bytes] : Results.Sources)
    Listings.emplace(File, Bytes);
  return Listings;
}

} // namespace fire
