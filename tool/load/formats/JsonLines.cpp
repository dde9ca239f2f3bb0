// Protocol-independent events, one JSON object per line:
//   {"time":1.5,"client":"a","operation":"SET","target":"k","arguments":["v"]}
// Bytes that are not UTF-8 are written as {"hex":"00ff"}.
#include "load/trace/Format.h"
#include "support/Registry.h"
#include "support/Text.h"

#include <nlohmann/json.hpp>

#include <charconv>
#include <cmath>

namespace fire::load {
namespace {

using nlohmann::json;

bool appendBytes(const json &Value, std::string &Out) {
  if (Value.is_string()) {
    Out += Value.get_ref<const std::string &>();
    return true;
  }
  if (Value.is_number_integer()) {
    Out += Value.dump();
    return true;
  }
  const auto &Hex = Value.at("hex").get_ref<const std::string &>();
  for (size_t I = 0; I < Hex.size(); I += 2) {
    uint8_t Byte = 0;
    if (I + 2 > Hex.size() ||
        std::from_chars(&Hex[I], &Hex[I + 2], Byte, 16).ptr != &Hex[I + 2])
      return false;
    Out += static_cast<char>(Byte);
  }
  return true;
}

bool readRecord(const json &Object, Record &Out) {
  double Time = Object.at("time").get<double>();
  int64_t Database = Object.value("database", int64_t{0});
  Out.WireProtocol =
      findProtocol(toLowerCase(Object.value("protocol", "redis")));
  if (!Out.WireProtocol || Time < 0 || Time > MaxEpochSeconds || Database < 0 ||
      Database >= 1e9)
    return false;
  Out.Time = std::llround(Time * 1e6);
  Out.Database = Database;

  bool IsValid = true;
  auto DecodeToken = [&](const json &Value) {
    size_t Start = Out.DecodeBuffer.size();
    IsValid &= appendBytes(Value, Out.DecodeBuffer);
    return std::string_view(Out.DecodeBuffer).substr(Start);
  };
  Out.Client =
      Object.contains("client") ? DecodeToken(Object["client"]) : "client";
  Out.Tokens = {DecodeToken(Object.at("operation"))};
  if (Object.contains("target") && !Object["target"].is_null())
    Out.Tokens.push_back(DecodeToken(Object["target"]));
  if (Object.contains("arguments"))
    for (const json &Argument :
         Object["arguments"].get_ref<const json::array_t &>())
      Out.Tokens.push_back(DecodeToken(Argument));
  return IsValid;
}

bool parseLine(std::string_view Line, Record &Out) {
  if (!Line.starts_with('{'))
    return false;
  // Decoded text is never longer than the line, so the buffer is not
  // reallocated and earlier tokens stay valid.
  Out.DecodeBuffer.clear();
  Out.DecodeBuffer.reserve(Line.size());
  try {
    return readRecord(json::parse(Line), Out);
  } catch (const json::exception &) {
    return false;
  }
}

void printBytes(std::string_view Bytes, std::string &Out) {
  auto IsPlain = [](unsigned char C) {
    return C >= ' ' && C < 0x7f && C != '"' && C != '\\';
  };
  if (std::ranges::all_of(Bytes, IsPlain)) {
    Out.append("\"").append(Bytes).append("\"");
    return;
  }
  try {
    Out += json(Bytes).dump();
  } catch (const json::type_error &) {
    constexpr std::string_view Hex = "0123456789abcdef";
    Out += R"({"hex":")";
    for (char Byte : Bytes)
      Out += {Hex[Byte >> 4 & 15], Hex[Byte & 15]};
    Out += "\"}";
  }
}

void printRecord(const Record &Entry, std::string &Out) {
  Out += R"({"time":)";
  printSeconds(Entry.Time, Out);
  Out.append(R"(,"protocol":")")
      .append(Entry.WireProtocol->Name)
      .append(R"(","client":)");
  printBytes(Entry.Client, Out);
  if (Entry.Database)
    Out.append(R"(,"database":)").append(std::to_string(Entry.Database));
  Out += R"(,"operation":)";
  printBytes(Entry.Tokens[0], Out);

  thread_local std::vector<KeyAccess> Keys;
  Keys.clear();
  Entry.WireProtocol->FindKeys(Entry.Tokens, Keys);
  size_t FirstArgument = 1;
  if (!Keys.empty() && Keys[0].TokenIndex == 1) {
    const char *EffectNames[] = {"create", "read", "update", "delete"};
    Out.append(R"(,"effect":")")
        .append(EffectNames[static_cast<int>(Keys[0].Effect)]);
    Out += R"(","target":)";
    printBytes(Entry.Tokens[FirstArgument++], Out);
  }
  Out += R"(,"arguments":[)";
  for (size_t I = FirstArgument; I < Entry.Tokens.size(); ++I) {
    Out.append(I > FirstArgument, ',');
    printBytes(Entry.Tokens[I], Out);
  }
  Out += "]}";
}

const Registration<Format> JsonLines({"jsonl", "", 1, parseLine, printRecord});

} // namespace
} // namespace fire::load
