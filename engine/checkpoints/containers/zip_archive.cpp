#include "engine/checkpoints/containers/zip_archive.h"

#include <zip.h>

#include <utility>

#include "platform/error.h"

namespace dragoman {
namespace {

/// Lets libzip read a storage, which may lie inside another archive.
struct ZipSource {
    Storage bytes;
    std::uint64_t position = 0;
    zip_error_t error{};
    std::exception_ptr failure;

    static zip_int64_t serve(void* context, void* data, zip_uint64_t length, zip_source_cmd_t command) {
        auto& source = *static_cast<ZipSource*>(context);
        try {
            return source.answer(data, length, command);
        } catch (...) {
            source.failure = std::current_exception();
            zip_error_set(&source.error, ZIP_ER_READ, 0);
            return -1;
        }
    }

    zip_int64_t answer(void* data, zip_uint64_t length, zip_source_cmd_t command) {
        switch (command) {
            case ZIP_SOURCE_SUPPORTS:
                return ZIP_SOURCE_SUPPORTS_SEEKABLE;
            case ZIP_SOURCE_STAT:
                static_cast<zip_stat_t*>(data)->size = bytes.size;
                static_cast<zip_stat_t*>(data)->valid |= ZIP_STAT_SIZE;
                return sizeof(zip_stat_t);
            case ZIP_SOURCE_READ:
                length = std::min<std::uint64_t>(length, bytes.size - position);
                bytes.read(std::exchange(position, position + length),
                           {static_cast<std::byte*>(data), length});
                return static_cast<zip_int64_t>(length);
            case ZIP_SOURCE_SEEK: {
                const zip_int64_t wanted =
                    zip_source_seek_compute_offset(position, bytes.size, data, length, &error);
                if (wanted >= 0) position = wanted;
                return std::min<zip_int64_t>(wanted, 0);
            }
            case ZIP_SOURCE_TELL:
                return static_cast<zip_int64_t>(position);
            case ZIP_SOURCE_ERROR:
                return zip_error_to_data(&error, data, length);
            default:
                return 0;
        }
    }
};

/// Keeps a few entries open, since tensors are read in order, a block at a time, and some side by side.
class Archive {
public:
    explicit Archive(const Storage& whole) : source_{whole} {
        zip_source_t* source = zip_source_function_create(ZipSource::serve, &source_, nullptr);
        zip_.reset(zip_open_from_source(source, ZIP_RDONLY, nullptr));
        if (zip_) return;
        zip_source_free(source);
        if (source_.failure) std::rethrow_exception(source_.failure);
        throw FileError(whole.file, "is truncated or damaged: its zip directory cannot be read");
    }

    zip_t* handle() const { return zip_.get(); }

    void read(const zip_stat_t& entry, std::uint64_t offset, std::span<std::byte> bytes) {
        constexpr std::size_t maxOpenEntries = 16;
        if (!open_.contains(entry.index) && open_.size() == maxOpenEntries) open_.clear();
        OpenEntry& open = open_[entry.index];
        if (!open.file || offset < open.position) {
            open = {{zip_fopen_index(zip_.get(), entry.index, 0), zip_fclose}};
            if (!open.file) throw FileError(source_.bytes.file, "is damaged: {}", zip_strerror(zip_.get()));
        }
        std::vector<std::byte> skipped(std::min<std::uint64_t>(offset - open.position, 1 << 20));
        while (open.position < offset)
            readNext(entry, std::span(skipped).first(
                                std::min<std::uint64_t>(offset - open.position, skipped.size())));
        readNext(entry, bytes);
        if (open.position < entry.size) return;
        // libzip compares the checksum when a read finds the end. PyTorch can be told to write 0 for it.
        if (std::byte beyond{}; entry.crc != 0 && zip_fread(open.file.get(), &beyond, 1) != 0) fail(entry);
        open_.erase(entry.index);
    }

private:
    struct OpenEntry {
        std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file{nullptr, zip_fclose};
        std::uint64_t position = 0;
    };

    void readNext(const zip_stat_t& entry, std::span<std::byte> bytes) {
        OpenEntry& open = open_.at(entry.index);
        if (zip_fread(open.file.get(), bytes.data(), bytes.size()) != std::ssize(bytes)) fail(entry);
        open.position += bytes.size();
    }

    [[noreturn]] void fail(const zip_stat_t& entry) {
        const std::string reason = zip_file_strerror(open_.at(entry.index).file.get());
        open_.clear();
        if (source_.failure) std::rethrow_exception(std::exchange(source_.failure, {}));
        throw FileError(source_.bytes.file, "is damaged: {}: {}", entry.name, reason);
    }

    ZipSource source_;
    std::unique_ptr<zip_t, void (*)(zip_t*)> zip_{nullptr, zip_discard};
    std::map<zip_uint64_t, OpenEntry> open_;
};

}  // namespace

std::map<std::string, Storage> readZipEntries(const Storage& whole) {
    const auto archive = std::make_shared<Archive>(whole);
    std::map<std::string, Storage> entries;
    for (zip_int64_t i = 0; i < zip_get_num_entries(archive->handle(), 0); ++i) {
        zip_stat_t entry;
        if (zip_stat_index(archive->handle(), i, 0, &entry) != 0)
            throw FileError(whole.file, "is damaged: {}", zip_strerror(archive->handle()));
        entries[entry.name] = {whole.file, entry.size,
                               [archive, entry](std::uint64_t offset, std::span<std::byte> bytes) {
                                   archive->read(entry, offset, bytes);
                               }};
    }
    return entries;
}

}  // namespace dragoman
