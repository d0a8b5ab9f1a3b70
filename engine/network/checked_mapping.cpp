#include "engine/network/checked_mapping.h"

#include <atomic>
#include <future>
#include <utility>

#include "engine/support/fast_hash.h"
#include "platform/error.h"
#include "platform/mapped_file.h"

namespace dragoman {
namespace {

// It stays in the processor's cache between the read and the hash.
constexpr std::size_t blockBytes = std::size_t{256} * 1024;
// A smaller file is checked before the tokenizer has been read, by one thread beside that.
constexpr std::uint64_t bytesPerThread = 100'000'000;

}  // namespace

CheckedMapping::CheckedMapping(File file, std::vector<Part> parts)
    : file_(std::move(file)), parts_(std::move(parts)), size_(file_.size()), bytes_(mapFile(file_)) {}

std::uint64_t CheckedMapping::checksumOf(std::span<const std::byte> part) {
    std::uint64_t checksum = 0;
    for (std::size_t at = 0; at < part.size(); at += blockBytes)
        checksum = fastHash(part.subspan(at, std::min(blockBytes, part.size() - at)), checksum);
    return checksum;
}

/// By reading and not through the mapping, so that rows which are never used take no memory.
bool CheckedMapping::matches() const {
    std::vector<std::uint64_t> starts{0};
    for (const Part& part : parts_) starts.push_back(starts.back() + part.size);
    std::atomic<std::size_t> next = 0;
    const auto check = [&] {
        std::vector<std::byte> buffer(std::min<std::uint64_t>(blockBytes, size_));
        for (std::size_t i = 0; (i = next++) < parts_.size();) {
            std::uint64_t checksum = 0;
            for (std::uint64_t at = starts[i]; at < starts[i + 1]; at += blockBytes) {
                const auto block =
                    std::span(buffer).first(std::min<std::uint64_t>(blockBytes, starts[i + 1] - at));
                file_.read(at, block);
                checksum = fastHash(block, checksum);
            }
            if (checksum != parts_[i].checksum) return false;
        }
        return true;
    };
    std::vector<std::future<bool>> helpers;
    while (helpers.size() < size_ / bytesPerThread &&
           helpers.size() + 1 < std::thread::hardware_concurrency())
        helpers.push_back(std::async(std::launch::async, check));
    bool isSame = check();
    for (std::future<bool>& helper : helpers) isSame &= helper.get();
    return isSame;
}

bool CheckedMapping::isKnownWhole() const {
    const std::lock_guard lock(mutex_);
    return !isDamaged_ && file_.stamp() == checked_;
}

bool CheckedMapping::isWhole() const {
    const std::lock_guard lock(mutex_);
    const File::Stamp stamp = file_.stamp();
    if (isDamaged_ || std::exchange(checked_, stamp) == stamp) return !isDamaged_;
    try {
        // After a cut the mapping may hold zeros, even if the file has been written again since.
        isDamaged_ = stamp.size != size_ || wasCut(bytes_.get()) || !matches();
    } catch (const FileError&) {
        isDamaged_ = true;
    }
    if (std::error_code readOnly; isDamaged_ && file_.isAtPath()) fs::remove(file_.path(), readOnly);
    return !isDamaged_;
}

}  // namespace dragoman
