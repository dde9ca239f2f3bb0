#include "load/synth/Anonymize.h"

#include <fmt/core.h>

#include <cmath>

namespace fire::load {

uint32_t Pseudonyms::getId(std::string_view Text) {
  uint32_t Id = Originals.internString(Text);
  Replacements.resize(Originals.size());
  return Id;
}

std::string_view Pseudonyms::getPseudonym(std::string_view Text) {
  std::string &Pseudonym = Replacements[getId(Text)];
  if (!Pseudonym.empty() || Text.empty())
    return Pseudonym;
  bool IsNumeric = Text.find_first_not_of("0123456789.-") == Text.npos;
  unsigned Base = IsNumeric ? 10 : 26;
  // Multi-character pseudonyms have a fixed first character, so that a number
  // has no leading zero.
  size_t Length = Text.size();
  while (CountByFormat[{IsNumeric, Length}] >=
         std::pow(Base, std::max<size_t>(Length - 1, 1)))
    ++Length;
  Pseudonym.assign(Length, IsNumeric ? '1' : 'x');
  uint64_t Count = CountByFormat[{IsNumeric, Length}]++;
  for (size_t Index = Length; Index-- > (Length > 1); Count /= Base)
    Pseudonym[Index] =
        static_cast<char>((IsNumeric ? '0' : 'a') + Count % Base);
  return Pseudonym;
}

Trace anonymizeTrace(const Trace &Source) {
  Trace Result;
  Result.SourceFormat = Source.SourceFormat;
  Result.Interval = Source.Interval;
  Pseudonyms PseudonymMap;
  Record EventRecord;
  std::string Client = "client-0";
  for (const Event &SourceEvent : Source.Events) {
    Source.unpackEvent(SourceEvent, EventRecord);
    // Script bodies are removed, so their commands are attributed to the
    // calling client.
    if (!(SourceEvent.Traits & IssuedByScript))
      Client = fmt::format("client-{}", SourceEvent.Client + 1);
    std::vector<std::string> Tokens =
        Source.WireProtocol->AnonymizeRequest(EventRecord.Tokens, PseudonymMap);
    EventRecord.Client = Client;
    EventRecord.Tokens.assign(Tokens.begin(), Tokens.end());
    Result.addRecord(EventRecord);
  }
  return Result;
}

} // namespace fire::load
