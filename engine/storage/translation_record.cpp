#include "engine/storage/translation_record.h"

#include <fmt/core.h>

#include "engine/remote/translation_json.h"
#include "engine/support/fast_hash.h"

namespace dragoman {
namespace {

constexpr std::size_t checksumDigits = 16;

/// With the source, so that a damaged index cannot give another sentence's record.
std::string checksumOf(std::string_view bytes, std::string_view source) {
    return fmt::format("{:016x}",
                       fastHash(std::as_bytes(std::span(bytes)), fastHash(std::as_bytes(std::span(source)))));
}

}  // namespace

std::string recordOf(const Translation& translation, std::string_view source) {
    std::string bytes;
    Json::to_cbor(jsonOf(translation), bytes);
    return bytes + checksumOf(bytes, source);
}

SharedTranslation translationOf(std::string_view bytes, std::string_view source) try {
    const std::size_t end = bytes.size() - std::min(bytes.size(), checksumDigits);
    if (bytes.substr(end) != checksumOf(bytes.substr(0, end), source)) return nullptr;
    return translationIn(Json::from_cbor(bytes.substr(0, end)), source);
} catch (const Json::exception&) {
    return nullptr;
}

}  // namespace dragoman
