#include "engine/library/checksum.h"

#include <openssl/evp.h>

#include <array>

#include "engine/library/file_copy.h"
#include "platform/error.h"

namespace dragoman {

namespace {

enum class Digest { Sha256, GitBlob };

std::string hexOf(std::span<const unsigned char> digest) {
    constexpr std::string_view digits = "0123456789abcdef";
    std::string hex;
    for (const unsigned char byte : digest) hex += {digits[byte / 16], digits[byte % 16]};
    return hex;
}

std::string digestOf(const fs::path& path, Digest kind, const Progress& progress) {
    const bool isGitBlob = kind == Digest::GitBlob;
    const std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)> hash(EVP_MD_CTX_new(), EVP_MD_CTX_free);
    if (EVP_DigestInit_ex(hash.get(), isGitBlob ? EVP_sha1() : EVP_sha256(), nullptr) != 1)
        throw Error("OpenSSL cannot compute checksums");
    if (const std::string header = fmt::format("blob {}", File(path).size()); isGitBlob)
        EVP_DigestUpdate(hash.get(), header.c_str(), header.size() + 1);

    readInBlocks(path, "Checking the files", progress, [&](std::span<const std::byte> block) {
        EVP_DigestUpdate(hash.get(), block.data(), block.size());
    });
    std::array<unsigned char, EVP_MAX_MD_SIZE> digest{};
    unsigned length = 0;
    EVP_DigestFinal_ex(hash.get(), digest.data(), &length);
    return hexOf(std::span(digest).first(length));
}

}  // namespace

bool isChecksum(const std::string& text) {
    return (text.size() == 40 || text.size() == 64) &&
           text.find_first_not_of("0123456789abcdef") == std::string::npos;
}

std::string sha256OfBytes(std::string_view bytes) {
    std::array<unsigned char, EVP_MAX_MD_SIZE> digest{};
    unsigned length = 0;
    if (EVP_Digest(bytes.data(), bytes.size(), digest.data(), &length, EVP_sha256(), nullptr) != 1)
        throw Error("OpenSSL cannot compute checksums");
    return hexOf(std::span(digest).first(length));
}

std::string sha256Of(const fs::path& path, const Progress& progress) {
    return digestOf(path, Digest::Sha256, progress);
}

bool matchesChecksum(const fs::path& path, const std::string& checksum, const Progress& progress) {
    return digestOf(path, checksum.size() == 40 ? Digest::GitBlob : Digest::Sha256, progress) == checksum;
}

}  // namespace dragoman
