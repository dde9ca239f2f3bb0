// The environment variables that configure fire-cc.
#pragma once

namespace fire {

/// The path of fire-cc. Without it the hook does nothing.
inline constexpr const char *WrapperVariable = "FIRE_CC";
/// The directory with the runtime's include/ and lib/, if programs need it.
inline constexpr const char *RuntimeVariable = "FIRE_CC_RUNTIME";
/// The file to which each compiler command is appended.
inline constexpr const char *RecordVariable = "FIRE_CC_RECORD";
/// The file of a ToolchainCache.
inline constexpr const char *ToolchainCacheVariable = "FIRE_CC_TOOLCHAINS";
/// A file of source paths, each between two NUL bytes, and the flags for those
/// sources.
inline constexpr const char *SourcesVariable = "FIRE_CC_SOURCES";
inline constexpr const char *FlagsVariable = "FIRE_CC_FLAGS";
/// The user's source tree, and the only directory below it to which a compiler
/// may write.
inline constexpr const char *RootVariable = "FIRE_CC_ROOT";
inline constexpr const char *ResultsVariable = "FIRE_CC_RESULTS";
/// A mirror that shows its original sources, whose rewritten text compilers
/// must read instead. tool/cc/Redirect.c reads it too.
inline constexpr const char *MirrorVariable = "FIRE_CC_MIRROR";

} // namespace fire
