#include "engine/support/fast_hash.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace dragoman {

std::uint64_t fastHash(std::span<const std::byte> bytes, std::uint64_t seed) {
    return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

}  // namespace dragoman
