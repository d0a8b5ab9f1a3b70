#pragma once

#include <span>
#include <string>

namespace dragoman {

/// Corpus chrF from 0 to 100 with sacreBLEU's defaults: characters up to 6 at a time, no spaces, beta 2.
/// The two lists have the same length.
double chrf(std::span<const std::string> translations, std::span<const std::string> references);

}  // namespace dragoman
