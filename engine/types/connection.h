#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace dragoman {

/// A model on one Triton server.
struct TritonAddress {
    bool isSecure = false;
    std::string host;    // with its port, if one was given
    std::string prefix;  // of its routes, behind a proxy: blank, or with a slash before it
    std::string model;

    static bool looksLikeOne(std::string_view text);
    /// From triton://HOST[:PORT][/PREFIX]/MODEL, or tritons:// for HTTPS. Throws if it is neither.
    static TritonAddress parse(const std::string& text, const std::string& usualModel = {});

    std::string text() const;
    std::string inferenceUrl() const;

    auto operator<=>(const TritonAddress&) const = default;
};

inline constexpr std::size_t maxAddresses = 64;
inline constexpr int maxTimeoutSeconds = 86400;

/// How a remote model is reached. A local one has no addresses.
struct Connection {
    std::vector<TritonAddress> addresses;
    std::filesystem::path tokenFile;
    int timeoutSeconds = 120;  // for each request

    /// From addresses, each of which may be several with commas between them.
    static Connection of(const std::vector<std::string>& urls, const std::string& usualModel = {});

    bool isRemote() const { return !addresses.empty(); }
    /// For people, such as "gpu1:8000, gpu2:8000".
    std::string hosts() const;

    bool operator==(const Connection&) const = default;
};

}  // namespace dragoman
