#include "engine/checkpoints/containers/tar_reader.h"

#include <archive.h>
#include <archive_entry.h>

#include "engine/support/remedies.h"
#include "platform/error.h"

namespace dragoman {
namespace {

constexpr std::size_t tarBlockBytes = 1 << 16;

}  // namespace

template <class Status>
Status TarReader::checked(Status status) const {
    if (failure_) std::rethrow_exception(failure_);
    if (status >= 0 || status == ARCHIVE_WARN) return status;
    const char* reason = archive_error_string(tar_.get());
    throw FileError(path_, "is damaged, or is not a tar file: {}",
                    printable(reason != nullptr ? reason : "it is truncated"));
}

TarReader::TarReader(const fs::path& file)
    : path_(file), unpacker_(file), tar_(archive_read_new(), archive_read_free), block_(tarBlockBytes, '\0') {
    archive_read_support_format_tar(tar_.get());
    // libarchive gets the bytes unpacked, because its own gzip reader ignores the checksum.
    const auto unpack = [](archive* /*handle*/, void* context, const void** data) -> la_ssize_t {
        auto& reader = *static_cast<TarReader*>(context);
        try {
            const std::string_view bytes = reader.unpacker_.next();
            *data = bytes.data();
            return std::ssize(bytes);
        } catch (...) {
            reader.failure_ = std::current_exception();
            return -1;
        }
    };
    checked(unpacker_.isCompressed() ? archive_read_open(tar_.get(), this, nullptr, unpack, nullptr)
                                     : archive_read_open_filename(tar_.get(), file.c_str(), tarBlockBytes));
}

std::optional<TarReader::Entry> TarReader::next() {
    archive_entry* entry = nullptr;
    if (checked(archive_read_next_header(tar_.get(), &entry)) == ARCHIVE_EOF) {
        while (unpacker_.isCompressed() && !unpacker_.next().empty()) continue;
        return {};
    }
    entryBytes_ = std::max<la_int64_t>(archive_entry_size(entry), 0);
    // A sparse file could stand for any number of zeros.
    return Entry{archive_entry_pathname(entry) != nullptr ? archive_entry_pathname(entry) : "",
                 archive_entry_filetype(entry) == AE_IFREG && archive_entry_hardlink(entry) == nullptr &&
                     archive_entry_sparse_count(entry) == 0};
}

std::string_view TarReader::read() {
    const la_ssize_t count = checked(archive_read_data(tar_.get(), block_.data(), block_.size()));
    return std::string_view(block_).substr(0, std::max<la_ssize_t>(count, 0));
}

Storage TarReader::storage(std::uint64_t maxBytesInMemory) {
    if (!unpacker_.isCompressed())
        return Storage::ofFile(path_).part(archive_filter_bytes(tar_.get(), 0), entryBytes_);
    if (entryBytes_ > maxBytesInMemory)
        throw FileError(path_, "is compressed, and too large to be read where it lies; {}",
                        remedy::importArchive);
    std::string bytes;
    for (std::string_view part = read(); !part.empty(); part = read()) bytes += part;
    return Storage::holding(path_, std::move(bytes));
}

double TarReader::fraction() const {
    if (unpacker_.isCompressed()) return unpacker_.fraction();
    return static_cast<double>(archive_filter_bytes(tar_.get(), 0)) /
           static_cast<double>(fileStatusOf(path_).stamp.size);
}

}  // namespace dragoman
