// Finds the C++20 module that a source file provides.
#pragma once

#include <string>
#include <string_view>

namespace fire {

/// The module or partition that \p Text declares for others to import, such as
/// "shop" or "shop:prices"; empty if there is none. Preprocessor conditions and
/// block comments are ignored.
std::string findProvidedModule(std::string_view Text);

} // namespace fire
