#include "load/protocols/RedisCommands.h"

#include "load/synth/Anonymize.h"
#include "support/Text.h"

#include <algorithm>
#include <charconv>
#include <unordered_map>
#include <unordered_set>

namespace fire::load::redis {
namespace {

/// A signature has a letter for each argument; those after '|' repeat.
///   C R U D  a key that is created, read, updated or deleted
///   v        a value         o  an option: a keyword or a number
///   g        a coordinate    s  a script      h  a script's hash
///   n        a count of keys, which the next letter describes
///   f        any keywords    i  options, up to a stream's id
///   x        options up to STREAMS, then keys, then as many ids
///   t        as the next letter, for all but the last argument
struct CommandGroup {
  std::string_view Signature;
  unsigned Traits;
  std::string_view Commands;
};

constexpr unsigned SubscriptionTraits =
    ChangesSubscriptions | ChangesClientState;

constexpr CommandGroup CommandGroups[] = {
    {"R|o", 0,
     "get strlen getrange substr getbit bitcount bitpos bitfield_ro ttl pttl "
     "expiretime "
     "pexpiretime type dump hlen hrandfield llen lindex lrange scard "
     "srandmember zcard "
     "zcount zlexcount zrange zrevrange zrangebyscore zrevrangebyscore "
     "zrangebylex "
     "zrevrangebylex zrandmember hscan sscan zscan xlen xrange xrevrange sort "
     "sort_ro"},
    {"R|o", UnorderedReply, "hgetall hkeys hvals smembers"},
    {"R|v", 0,
     "hget hmget hexists hstrlen sismember smismember zscore zmscore geopos "
     "geohash"},
    {"Rv|o", 0,
     "zrank zrevrank lpos xpending georadiusbymember georadiusbymember_ro"},
    {"Rvv|o", 0, "geodist"},
    {"Rgg|o", 0, "georadius georadius_ro"},
    {"R|g", 0, "geosearch"},
    {"|R", 0, "mget exists touch pfcount"},
    {"|R", UnorderedReply, "sunion sinter sdiff"},
    {"RR|o", 0, "lcs"},
    {"nR|o", 0, "zunion zinter zdiff zintercard sintercard"},
    {"oR|o", 0, "object xinfo memory|usage"},
    {"Cv|o", 0, "set hincrby hincrbyfloat"},
    {"C|v", 0, "setnx getset append hset hmset hsetnx lpush rpush sadd pfadd"},
    {"C|o", 0, "incr decr incrby decrby incrbyfloat setbit bitfield"},
    {"Cov|o", 0, "setex psetex setrange zincrby restore"},
    {"|Cv", 0, "mset msetnx"},
    {"Cf|ov", 0, "zadd"},
    {"Cf|ggv", 0, "geoadd"},
    {"Ci|v", 0, "xadd"},
    {"C|R", 0, "sunionstore sinterstore sdiffstore pfmerge"},
    {"CnR|o", 0, "zunionstore zinterstore zdiffstore"},
    {"CR|o", 0, "zrangestore"},
    {"CR|g", 0, "geosearchstore"},
    {"oC|R", 0, "bitop"},
    {"RC|o", 0, "copy"},
    {"U|o", 0,
     "expire pexpire expireat pexpireat persist getex lpop rpop spop zpopmin "
     "zpopmax ltrim "
     "xtrim xdel xsetid zremrangebyrank zremrangebyscore zremrangebylex"},
    {"U|v", 0, "hdel srem zrem lpushx rpushx"},
    {"Uo|v", 0, "lset lrem linsert"},
    {"Uv|o", 0, "xack"},
    {"Uvv|o", 0, "xclaim xautoclaim"},
    {"oUv|o", 0, "xgroup"},
    {"UC|o", 0, "lmove rpoplpush"},
    {"UCv", 0, "smove"},
    {"nU|o", 0, "lmpop zmpop"},
    {"|D", 0, "del unlink getdel"},
    {"D|o", 0, "move"},
    {"DC", 0, "rename renamenx"},
    {"tU|o", Blocking, "blpop brpop bzpopmin bzpopmax"},
    {"UC|o", Blocking, "blmove brpoplpush"},
    {"onU|o", Blocking, "blmpop bzmpop"},
    {"xR|o", Blocking, "xread"},
    {"ovvxU|o", Blocking, "xreadgroup"},
    {"|o", Blocking, "wait waitaof"},
    {"snU|v", DependsOnArguments, "eval eval_ro"},
    {"hnU|v", 0, "evalsha evalsha_ro"},
    {"vnU|v", 0, "fcall fcall_ro"},
    {"o|h", 0, "script"},
    {"os", ChangesServerState | DependsOnArguments, "script|load"},
    {"o|o", ChangesServerState | DependsOnArguments, "function|load"},
    {"", BeginsTransaction, "multi"},
    {"", EndsTransaction, "exec discard"},
    {"|R", WatchesKeys | ChangesClientState, "watch"},
    {"", UnwatchesKeys | ChangesClientState, "unwatch"},
    {"|o", SelectsDatabase | ChangesClientState, "select"},
    {"|v", SubscriptionTraits,
     "subscribe psubscribe ssubscribe unsubscribe punsubscribe sunsubscribe"},
    {"|v", 0, "ping echo publish spublish"},
    {"|v", UnorderedReply, "keys"},
    {"|o", 0,
     "scan dbsize randomkey time info lastsave role lolwut pubsub client "
     "function memory "
     "readonly readwrite asking"},
    // The reply to COMMAND DOCS exceeds the nesting limit of hiredis.
    {"|v", Handshake | ChangesClientState, "auth"},
    {"|o", Handshake | ChangesClientState,
     "hello quit reset command client|reply client|tracking client|caching "
     "client|setinfo"},
    {"|o", Admin | ChangesServerState | DeletesAllKeys,
     "flushall flushdb swapdb"},
    {"|o", Admin | ChangesServerState,
     "script|flush function|flush function|delete function|restore"},
    {"|v", Admin, "migrate restore-asking"},
    {"|o", Admin,
     "shutdown config replicaof slaveof debug acl module save bgsave "
     "bgrewriteaof failover "
     "cluster sentinel monitor sync psync replconf slowlog latency pfdebug "
     "pfselftest "
     "client|kill client|list client|pause client|unpause client|unblock "
     "client|no-evict "
     "script|kill script|debug function|kill memory|purge"},
};

/// An unknown command is probably a module's. Treating it as an update of its
/// first argument preserves its order among the commands on that key.
constexpr CommandGroup UnknownCommand = {"U|v"};

const CommandGroup &findCommandGroup(TokenList Tokens, bool &HasSubcommands) {
  struct Entry {
    const CommandGroup *Group = &UnknownCommand;
    bool HasSubcommands = false;
  };
  static const auto Table = [] {
    std::unordered_map<std::string, Entry> Result;
    for (const CommandGroup &Group : CommandGroups)
      for (const std::string &Name : splitList(Group.Commands, ' ')) {
        Result[Name].Group = &Group;
        if (size_t Separator = Name.find('|'); Separator != Name.npos)
          Result[Name.substr(0, Separator)].HasSubcommands = true;
      }
    return Result;
  }();
  auto CommandIt = Table.find(toLowerCase(Tokens[0]));
  if (CommandIt == Table.end())
    return UnknownCommand;
  HasSubcommands = CommandIt->second.HasSubcommands;
  if (HasSubcommands && Tokens.size() > 1)
    if (auto SubcommandIt =
            Table.find(CommandIt->first + '|' + toLowerCase(Tokens[1]));
        SubcommandIt != Table.end())
      return *SubcommandIt->second.Group;
  return *CommandIt->second.Group;
}

bool isKeyword(std::string_view Token) {
  static const auto Keywords = [] {
    std::vector<std::string> KeywordList = splitList(
        "ex px exat pxat nx xx gt lt ch get set incr incrby keepttl persist "
        "withscores "
        "withscore withvalues limit byscore bylex rev match count type rank "
        "maxlen minid "
        "nomkstream mkstream block streams group noack left right before after "
        "min max sum "
        "weights aggregate by asc desc alpha store replace absttl db idle "
        "justid force and or "
        "xor not bit byte overflow wrap sat fail len idx async sync m km mi ft "
        "any withcoord "
        "withdist withhash frommember fromlonlat byradius bybox create "
        "createconsumer "
        "delconsumer destroy setid stream groups consumers encoding freq "
        "idletime refcount "
        "usage samples stats load exists flush kill list setname getname "
        "setinfo id info "
        "reply on off skip tracking docs channels numsub numpat string hash "
        "zset "
        "i8 i16 i32 i64 u1 u2 u4 u8 u16 u32 * $ > ~ = + - inf +inf -inf",
        ' ');
    return std::unordered_set<std::string>(KeywordList.begin(),
                                           KeywordList.end());
  }();
  return Token.size() < 16 && Keywords.contains(toLowerCase(Token));
}

/// Returns the signature letter of each token, with n, f, i, x and t expanded.
std::string computeTokenRoles(TokenList Tokens) {
  bool HasSubcommands = false;
  std::string_view Signature =
      findCommandGroup(Tokens, HasSubcommands).Signature;
  std::string Roles = "o";
  auto CountRemaining = [&] { return Tokens.size() - Roles.size(); };
  auto PeekToken = [&] { return Tokens[Roles.size()]; };
  auto AppendRoles = [&](size_t Count, char Role) {
    Roles.append(std::min(Count, CountRemaining()), Role);
  };
  for (size_t Position = 0; CountRemaining(); ++Position) {
    if (Position == Signature.size())
      Position = Signature.find('|');
    if (Position == Signature.npos)
      break;
    switch (char Letter = Signature[Position]) {
    case '|':
      break;
    case 'n': {
      size_t Count = 0;
      std::from_chars(PeekToken().begin(), PeekToken().end(), Count);
      AppendRoles(1, 'o');
      AppendRoles(Count, Signature[++Position]);
      break;
    }
    case 't':
      AppendRoles(CountRemaining() - 1, Signature[++Position]);
      break;
    case 'f':
      while (CountRemaining() && isKeyword(PeekToken()))
        AppendRoles(1, 'o');
      break;
    case 'i':
      while (CountRemaining() && isKeyword(PeekToken()) && PeekToken() != "*") {
        bool HasNoValue = toLowerCase(PeekToken()) == "nomkstream";
        AppendRoles(1, 'o');
        if (!HasNoValue && CountRemaining())
          AppendRoles(PeekToken() == "~" || PeekToken() == "=" ? 2 : 1, 'o');
      }
      AppendRoles(1, 'o');
      break;
    case 'x':
      while (CountRemaining() && toLowerCase(PeekToken()) != "streams")
        AppendRoles(1, 'o');
      AppendRoles(1, 'o');
      AppendRoles(CountRemaining() / 2, Signature[++Position]);
      break;
    default:
      AppendRoles(1, Letter);
    }
  }
  AppendRoles(CountRemaining(), 'v');
  return Roles;
}

/// Whether the Lua source \p Code contains the name of an administrative
/// command that scripts can call.
bool containsAdminCommand(std::string_view Code) {
  std::string LowerCode = toLowerCase(Code);
  std::ranges::replace(LowerCode, '\'', '"');
  return std::ranges::any_of(
      std::initializer_list<const char *>{"flushall", "flushdb", "swapdb",
                                          "\"migrate\"", "\"cluster\""},
      [&](const char *Name) { return LowerCode.contains(Name); });
}

} // namespace

unsigned classifyCommand(TokenList Tokens) {
  bool HasSubcommands = false;
  const CommandGroup &Group = findCommandGroup(Tokens, HasSubcommands);
  unsigned Traits = Group.Traits | (HasSubcommands ? DependsOnArguments : 0);
  if (Group.Traits & DependsOnArguments && Tokens.size() > 1 &&
      containsAdminCommand(HasSubcommands ? Tokens.back() : Tokens[1]))
    Traits |= Admin;
  return Traits;
}

void findKeys(TokenList Tokens, std::vector<KeyAccess> &Out) {
  std::string Roles = computeTokenRoles(Tokens);
  for (uint32_t I = 1; I < Roles.size(); ++I)
    if (size_t EffectIndex = std::string_view("CRUD").find(Roles[I]);
        EffectIndex != Roles.npos)
      Out.push_back({I, static_cast<KeyEffect>(EffectIndex)});
}

std::vector<std::string> anonymizeCommand(TokenList Tokens,
                                          Pseudonyms &Aliases) {
  std::string Roles = computeTokenRoles(Tokens);
  std::vector<std::string> Out = {std::string(Tokens[0])};
  for (size_t I = 1; I < Tokens.size(); ++I) {
    std::string_view Token = Tokens[I];
    // Also matches range bounds and stream entry ids.
    bool IsNumeric =
        Token.find_first_not_of("0123456789.+-eE(*#") == Token.npos;
    if (Roles[I] == 's')
      Out.emplace_back("return 0");
    else if (Roles[I] == 'h') // The SHA-1 of that script.
      Out.emplace_back("06d3d9b2060dd51343d5f19f0e531f15c507e3d1");
    else if (Roles[I] == 'g' && IsNumeric)
      Out.push_back("0." + std::to_string(Aliases.getId(Token)));
    else if ((Roles[I] == 'o' || Roles[I] == 'g') &&
             (IsNumeric || isKeyword(Token)))
      Out.emplace_back(Token);
    else
      Out.emplace_back(Aliases.getPseudonym(Token));
  }
  return Out;
}

} // namespace fire::load::redis
