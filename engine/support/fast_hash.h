#pragma once

#include <cstdint>
#include <span>

namespace dragoman {

/// XXH3, which runs at the speed of memory. It finds damage, and is no defence against forgery.
std::uint64_t fastHash(std::span<const std::byte> bytes, std::uint64_t seed = 0);

}  // namespace dragoman
