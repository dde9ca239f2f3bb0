#include "load/trace/Trace.h"

#include "load/trace/Format.h"
#include "support/Hash.h"
#include "support/Registry.h"

#include <boost/unordered/unordered_flat_map.hpp>

#include <algorithm>
#include <cstring>
#include <utility>

namespace fire::load {

const Protocol *findProtocol(std::string_view Name) {
  for (const Protocol &Candidate : getRegistry<Protocol>())
    if (Candidate.Name == Name)
      return &Candidate;
  return nullptr;
}

char *Arena::allocate(size_t Size) {
  if (Size >= FreeSpace.size()) {
    size_t BlockSize =
        std::max(Size + 1, size_t{4096} << std::min<size_t>(Blocks.size(), 12));
    Blocks.push_back(std::make_unique_for_overwrite<char[]>(BlockSize));
    FreeSpace = {Blocks.back().get(), BlockSize};
  }
  return std::exchange(FreeSpace, FreeSpace.subspan(Size)).data();
}

struct StringInterner::Index {
  struct Hash {
    using is_avalanching = void;
    size_t operator()(std::string_view Name) const {
      return computeStableHash(Name);
    }
  };
  boost::unordered_flat_map<std::string_view, uint32_t, Hash> IdByString;
  Arena Storage;
};

StringInterner::StringInterner() : Lookup(std::make_unique<Index>()) {}
StringInterner::StringInterner(StringInterner &&) noexcept = default;
StringInterner &StringInterner::operator=(StringInterner &&) noexcept = default;
StringInterner::~StringInterner() = default;

uint32_t StringInterner::internString(std::string_view Name) {
  if (auto It = Lookup->IdByString.find(Name); It != Lookup->IdByString.end())
    return It->second;
  char *Copy = Lookup->Storage.allocate(Name.size());
  std::ranges::copy(Name, Copy);
  Strings.emplace_back(Copy, Name.size());
  return Lookup->IdByString[Strings.back()] = Strings.size() - 1;
}

uint32_t internKey(StringInterner &Keys, uint32_t Database,
                   std::string_view Name) {
  thread_local std::string QualifiedKey;
  QualifiedKey.assign(reinterpret_cast<const char *>(&Database),
                      sizeof Database);
  return Keys.internString(QualifiedKey.append(Name));
}

// Tokens are packed as their count, then the size and the bytes of each.
static void writeSize(char *&Out, uint32_t Size) {
  std::memcpy(std::exchange(Out, Out + sizeof Size), &Size, sizeof Size);
}

static uint32_t readSize(const char *&Cursor) {
  uint32_t Size;
  std::memcpy(&Size, std::exchange(Cursor, Cursor + sizeof Size), sizeof Size);
  return Size;
}

void Trace::addRecord(const Record &Entry) {
  WireProtocol = Entry.WireProtocol;
  size_t Size = sizeof(uint32_t);
  for (std::string_view Token : Entry.Tokens)
    Size += sizeof(uint32_t) + Token.size();
  char *PackedTokens = Storage.allocate(Size), *Out = PackedTokens;
  writeSize(Out, Entry.Tokens.size());
  for (std::string_view Token : Entry.Tokens) {
    writeSize(Out, Token.size());
    Out = std::copy(Token.begin(), Token.end(), Out);
  }

  char UpperCaseName[64];
  std::string_view Name = Entry.Tokens[0].substr(0, sizeof UpperCaseName);
  std::ranges::transform(Name, UpperCaseName, [](char C) {
    return C >= 'a' && C <= 'z' ? static_cast<char>(C - 'a' + 'A') : C;
  });
  uint32_t Operation = Operations.internString({UpperCaseName, Name.size()});
  if (Operation == OperationTraits.size())
    OperationTraits.push_back(WireProtocol->ClassifyRequest(Entry.Tokens));
  unsigned Traits = OperationTraits[Operation];
  if (Traits & DependsOnArguments)
    Traits = WireProtocol->ClassifyRequest(Entry.Tokens);
  if (!Entry.Client.empty() && Entry.Client == WireProtocol->ScriptClientName)
    Traits |= IssuedByScript;

  bool IsSameClient =
      !Events.empty() && Clients[Events.back().Client] == Entry.Client;
  uint32_t Client =
      IsSameClient ? Events.back().Client : Clients.internString(Entry.Client);
  Events.push_back(
      {Entry.Time, PackedTokens, Client, Operation, Entry.Database, Traits});
}

void Trace::unpackEvent(const Event &PackedEvent, Record &Out) const {
  Out.WireProtocol = WireProtocol;
  Out.Time = PackedEvent.Time;
  Out.Database = PackedEvent.Database;
  Out.Client = Clients[PackedEvent.Client];
  const char *Cursor = PackedEvent.PackedTokens;
  Out.Tokens.resize(readSize(Cursor));
  for (std::string_view &Token : Out.Tokens) {
    size_t Size = readSize(Cursor);
    Token = {std::exchange(Cursor, Cursor + Size), Size};
  }
}

int64_t Trace::getPeriod() const {
  std::vector<int64_t> Gaps;
  for (size_t I = 1; I < Events.size(); ++I)
    if (int64_t Gap = Events[I].Time - Events[I - 1].Time)
      Gaps.push_back(Gap);
  if (Gaps.empty())
    return 1'000'000;
  auto Median = Gaps.begin() + std::ssize(Gaps) / 2;
  std::nth_element(Gaps.begin(), Median, Gaps.end());
  return getSpan() + *Median;
}

} // namespace fire::load
