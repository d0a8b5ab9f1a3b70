#include "engine/checkpoints/containers/zip_archive.h"

#include <zip.h>

#include "platform/error.h"

namespace dragoman {
namespace {

/// Keeps one entry open, since tensors are read in order, a block at a time.
class Archive {
public:
    explicit Archive(std::filesystem::path path)
        : path_(std::move(path)), zip_(zip_open(path_.c_str(), ZIP_RDONLY, nullptr), zip_discard) {
        if (!zip_) throw FileError(path_, "is truncated or damaged: its zip directory cannot be read");
    }

    zip_t* handle() const { return zip_.get(); }

    void read(const zip_stat_t& entry, std::uint64_t offset, std::span<std::byte> bytes) {
        if (!open_ || entry.index != index_ || offset < position_) {
            open_.reset(zip_fopen_index(zip_.get(), entry.index, 0));
            if (!open_) throw FileError(path_, "is damaged: {}", zip_strerror(zip_.get()));
            index_ = entry.index;
            position_ = 0;
        }
        std::vector<std::byte> skipped(std::min<std::uint64_t>(offset - position_, 1 << 20));
        while (position_ < offset)
            readNext(entry,
                     std::span(skipped).first(std::min<std::uint64_t>(offset - position_, skipped.size())));
        readNext(entry, bytes);
        // libzip compares the checksum when a read finds the end. PyTorch can be told to write 0 for it.
        if (std::byte beyond{};
            position_ == entry.size && entry.crc != 0 && zip_fread(open_.get(), &beyond, 1) != 0)
            fail(entry);
    }

private:
    void readNext(const zip_stat_t& entry, std::span<std::byte> bytes) {
        if (zip_fread(open_.get(), bytes.data(), bytes.size()) != std::ssize(bytes)) fail(entry);
        position_ += bytes.size();
    }

    [[noreturn]] void fail(const zip_stat_t& entry) {
        const std::string reason = zip_file_strerror(open_.get());
        open_.reset();
        throw FileError(path_, "is damaged: {}: {}", entry.name, reason);
    }

    std::filesystem::path path_;
    std::unique_ptr<zip_t, void (*)(zip_t*)> zip_;
    std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> open_{nullptr, zip_fclose};
    zip_uint64_t index_ = 0;
    std::uint64_t position_ = 0;
};

}  // namespace

std::map<std::string, Storage> readZipEntries(const std::filesystem::path& path) {
    const auto archive = std::make_shared<Archive>(path);
    std::map<std::string, Storage> entries;
    for (zip_int64_t i = 0; i < zip_get_num_entries(archive->handle(), 0); ++i) {
        zip_stat_t entry;
        if (zip_stat_index(archive->handle(), i, 0, &entry) != 0)
            throw FileError(path, "is damaged: {}", zip_strerror(archive->handle()));
        entries[entry.name] = {path, entry.size,
                               [archive, entry](std::uint64_t offset, std::span<std::byte> bytes) {
                                   archive->read(entry, offset, bytes);
                               }};
    }
    return entries;
}

}  // namespace dragoman
