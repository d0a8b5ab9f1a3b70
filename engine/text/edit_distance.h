#pragma once

#include <string_view>
#include <vector>

namespace dragoman {

/// For each length of the start of `theirs`, from none to all: how few symbols must be added, removed or
/// replaced to make `ours` of it.
std::vector<int> editDistances(std::u32string_view ours, std::u32string_view theirs);

}  // namespace dragoman
