#include "engine/library/archive.h"

#include <archive.h>
#include <archive_entry.h>

#include "engine/checkpoints/containers/tar_reader.h"
#include "engine/checkpoints/containers/zip_archive.h"
#include "engine/checkpoints/model_file_kinds.h"
#include "engine/library/file_copy.h"
#include "platform/error.h"

namespace dragoman {
namespace {

constexpr std::size_t maxEntries = 10000;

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
    for (const auto& [name, entry] : entries) {
        if (name.ends_with('/')) continue;
        File output = destination.create(name);
        appendStorages(output, {entry}, "Unpacking " + file.filename().string(), progress);
    }
}

void unpackTar(const fs::path& file, Destination& destination, const Progress& progress) {
    TarReader tar(file);
    while (const auto entry = tar.next()) {
        destination.admit(entry->name);
        if (!entry->isPlainFile) continue;
        File output = destination.create(entry->name);
        for (std::string_view bytes = tar.read(); !bytes.empty(); bytes = tar.read()) {
            progress.step("Unpacking " + file.filename().string(), tar.fraction());
            appendWithin(output, std::as_bytes(std::span(bytes)));
        }
    }
}

}  // namespace

bool isArchive(const fs::path& file) {
    const ModelFileKind* kind = modelFileKindOf(file.filename().string());
    return kind != nullptr && kind->isArchive() && !fs::is_directory(file);
}

void unpackArchive(const fs::path& file, const fs::path& folder, const Progress& progress) {
    Destination destination(file, folder);
    fs::create_directories(folder);
    file.extension() == ".zip" || file.extension() == ".argosmodel" ? unpackZip(file, destination, progress)
                                                                    : unpackTar(file, destination, progress);
}

void requireExportable(const InstalledModel& model) {
    if (!model.problem.empty()) throw Error("{}", model.problem);
    if (model.isRemote()) throw Error("{} is a remote model, and has no files to export", model.name);
}

void exportModel(const InstalledModel& model, const fs::path& file, const Progress& progress) {
    requireExportable(model);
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
