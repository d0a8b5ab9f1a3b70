#include "engine/library/checksum.h"

#include <openssl/evp.h>

#include <array>
#include <vector>

#include "engine/support/files.h"

namespace dragoman {

bool isChecksum(const std::string& text) {
    return (text.size() == 40 || text.size() == 64) &&
           text.find_first_not_of("0123456789abcdef") == std::string::npos;
}

bool matchesChecksum(const fs::path& path, const std::string& checksum, const Progress& progress) {
    const File file(path);
    const std::uint64_t size = file.size();
    const bool isGitBlob = checksum.size() == 40;
    const std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)> hash(EVP_MD_CTX_new(), EVP_MD_CTX_free);
    if (EVP_DigestInit_ex(hash.get(), isGitBlob ? EVP_sha1() : EVP_sha256(), nullptr) != 1)
        throw Error("OpenSSL cannot compute checksums");
    if (const std::string header = fmt::format("blob {}", size); isGitBlob)
        EVP_DigestUpdate(hash.get(), header.c_str(), header.size() + 1);

    constexpr std::uint64_t blockSize = 1 << 20;
    std::vector<std::byte> block;
    for (std::uint64_t offset = 0; offset < size; offset += blockSize) {
        if (offset > 0)
            progress.step("Checking the download", static_cast<double>(offset) / static_cast<double>(size));
        block.resize(std::min(blockSize, size - offset));
        file.read(offset, block);
        EVP_DigestUpdate(hash.get(), block.data(), block.size());
    }
    std::array<unsigned char, EVP_MAX_MD_SIZE> digest{};
    unsigned length = 0;
    EVP_DigestFinal_ex(hash.get(), digest.data(), &length);
    std::string hex;
    for (const unsigned char byte : std::span(digest).first(length)) hex += fmt::format("{:02x}", byte);
    return hex == checksum;
}

}  // namespace dragoman
