#include "engine/library/archive.h"

#include <archive.h>
#include <archive_entry.h>
#include <array>

#include "engine/checkpoints/containers/zip_archive.h"
#include "engine/library/file_copy.h"
#include "engine/support/unpacker.h"
#include "platform/error.h"

namespace dragoman {
namespace {

constexpr std::array<std::string_view, 6> endings{".zip",    ".argosmodel", ".tar",
                                                  ".tar.gz", ".tgz",        ".tar.zst"};
constexpr std::size_t maxEntries = 10000;
constexpr std::size_t archiveBlockBytes = 1 << 20;

using Archive = std::unique_ptr<archive, int (*)(archive*)>;

std::string reasonOf(const Archive& handle) {
    const char* reason = archive_error_string(handle.get());
    return printable(reason != nullptr ? reason : "it is truncated");
}

/// Since nothing but folders and regular files is ever made, a name is the only way out.
class Destination {
public:
    Destination(const fs::path& origin, const fs::path& folder) : origin_(origin), folder_(folder) {}

    void admit(const std::string& name) {
        if (++entries_ > maxEntries)
            throw FileError(origin_, "has more than {} entries, so it is not a model", maxEntries);
        if (!staysInside(name))
            throw FileError(origin_, "has an entry that leads outside it: {}", printable(name));
    }

    File create(const std::string& name) const {
        File file = File::forAppending(folder_ / name);
        file.clear();
        return file;
    }

private:
    const fs::path& origin_;
    const fs::path& folder_;
    std::size_t entries_ = 0;
};

void unpackZip(const fs::path& file, Destination& destination, const Progress& progress) {
    const auto entries = readZipEntries(file);
    for (const auto& [name, entry] : entries) destination.admit(name);
    std::vector<std::byte> block;
    for (const auto& [name, entry] : entries) {
        if (name.ends_with('/')) continue;
        File output = destination.create(name);
        for (std::uint64_t offset = 0; offset < entry.size; offset += block.size()) {
            progress.step("Unpacking " + file.filename().string(),
                          static_cast<double>(offset) / static_cast<double>(entry.size));
            block.resize(std::min<std::uint64_t>(archiveBlockBytes, entry.size - offset));
            entry.read(offset, block);
            appendWithin(output, block);
        }
    }
}

/// libarchive gets the bytes unpacked, because its own gzip reader ignores the checksum.
struct TarSource {
    Unpacker unpacker;
    std::exception_ptr failure;

    static la_ssize_t read(archive* /*handle*/, void* context, const void** data) {
        auto& source = *static_cast<TarSource*>(context);
        try {
            const std::string_view bytes = source.unpacker.next();
            *data = bytes.data();
            return std::ssize(bytes);
        } catch (...) {
            source.failure = std::current_exception();
            return -1;
        }
    }
};

void unpackTar(const fs::path& file, Destination& destination, const Progress& progress) {
    TarSource source{Unpacker(file)};
    const Archive tar(archive_read_new(), archive_read_free);
    const auto checked = [&](auto status) {
        if (source.failure) std::rethrow_exception(source.failure);
        if (status < 0 && status != ARCHIVE_WARN)
            throw FileError(file, "is damaged, or is not a tar file: {}", reasonOf(tar));
        return status;
    };
    archive_read_support_format_tar(tar.get());
    checked(archive_read_open(tar.get(), &source, nullptr, TarSource::read, nullptr));
    std::vector<std::byte> block(archiveBlockBytes);
    for (archive_entry* entry = nullptr;
         checked(archive_read_next_header(tar.get(), &entry)) != ARCHIVE_EOF;) {
        const std::string name =
            archive_entry_pathname(entry) != nullptr ? archive_entry_pathname(entry) : "";
        destination.admit(name);
        // A sparse file could stand for any number of zeros.
        if (archive_entry_filetype(entry) != AE_IFREG || archive_entry_hardlink(entry) != nullptr ||
            archive_entry_sparse_count(entry) > 0)
            continue;
        File output = destination.create(name);
        for (la_ssize_t count = 0;
             (count = checked(archive_read_data(tar.get(), block.data(), block.size()))) > 0;) {
            progress.step("Unpacking " + file.filename().string(), source.unpacker.fraction());
            appendWithin(output, std::span(block).first(count));
        }
    }
    while (!source.unpacker.next().empty()) continue;
}

}  // namespace

std::string archiveStem(const fs::path& file) {
    std::string name = file.filename().string();
    for (const std::string_view ending : endings)
        if (name.ends_with(ending)) return name.substr(0, name.size() - ending.size());
    return name;
}

bool isArchive(const fs::path& file) {
    return archiveStem(file) != file.filename().string() && !fs::is_directory(file);
}

void unpackArchive(const fs::path& file, const fs::path& folder, const Progress& progress) {
    Destination destination(file, folder);
    fs::create_directories(folder);
    file.extension() == ".zip" || file.extension() == ".argosmodel" ? unpackZip(file, destination, progress)
                                                                    : unpackTar(file, destination, progress);
}

void exportModel(const InstalledModel& model, const fs::path& file, const Progress& progress) {
    if (!model.problem.empty()) throw Error("{}", model.problem);
    if (file.extension() != ".zip" && file.extension() != ".tar")
        throw FileError(file, "must end in .tar or .zip");
    requireSpace(fs::absolute(file).parent_path(), model.bytes());
    AtomicFile output(file);
    struct Sink {
        File& file;
        std::exception_ptr failure;
    } sink{output.file()};
    const auto write = [](archive*, void* context, const void* data, std::size_t count) -> la_ssize_t {
        auto& own = *static_cast<Sink*>(context);
        try {
            own.file.append({static_cast<const std::byte*>(data), count});
            return static_cast<la_ssize_t>(count);
        } catch (...) {
            own.failure = std::current_exception();
            return -1;
        }
    };
    const Archive packed(archive_write_new(), archive_write_free);
    const auto check = [&](auto status) {
        if (sink.failure) std::rethrow_exception(sink.failure);
        if (status < 0) throw FileError(file, "cannot write: {}", reasonOf(packed));
    };
    check(file.extension() == ".zip" ? archive_write_set_format_zip(packed.get())
                                     : archive_write_set_format_pax_restricted(packed.get()));
    // Weights barely shrink.
    if (file.extension() == ".zip") check(archive_write_zip_set_compression_store(packed.get()));
    check(archive_write_set_bytes_in_last_block(packed.get(), 1));
    check(archive_write_open(packed.get(), &sink, nullptr, write, nullptr));
    auto files = model.files;
    files[manifestName];
    for (const auto& [name, stored] : files) {
        const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(),
                                                                             archive_entry_free);
        archive_entry_set_pathname(entry.get(), (model.name + "/" + name).c_str());
        archive_entry_set_size(entry.get(), static_cast<la_int64_t>(fs::file_size(model.folder / name)));
        archive_entry_set_mode(entry.get(), AE_IFREG | 0644);
        archive_entry_set_mtime(entry.get(), std::time(nullptr), 0);
        check(archive_write_header(packed.get(), entry.get()));
        readInBlocks(model.folder / name, "Exporting " + model.name, progress,
                     [&](std::span<const std::byte> bytes) {
                         check(archive_write_data(packed.get(), bytes.data(), bytes.size()));
                     });
    }
    check(archive_write_close(packed.get()));
    output.commit();
}

}  // namespace dragoman
