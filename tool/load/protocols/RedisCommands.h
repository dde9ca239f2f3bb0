// Classifies Redis commands: their traits, their keys, and the tokens that
// contain user data.
#pragma once

#include "load/core/Protocol.h"

namespace fire::load::redis {

unsigned classifyCommand(TokenList Tokens);
void findKeys(TokenList Tokens, std::vector<KeyAccess> &Out);
std::vector<std::string> anonymizeCommand(TokenList Tokens,
                                          Pseudonyms &Aliases);

} // namespace fire::load::redis
