#include "engine/documents/package.h"

#include <zip.h>

#include <utility>

#include "engine/support/progress.h"
#include "platform/error.h"
#include "platform/files.h"

namespace dragoman {
namespace {

constexpr std::int64_t maxParts = 20'000;
constexpr std::uint64_t maxUnpackedBytes = 4'000'000'000;
constexpr std::uint64_t maxReadBytes = 512'000'000;
// The most regular of spreadsheets shrinks to about a fiftieth.
constexpr std::uint64_t maxShrinking = 200;
constexpr std::uint64_t smallPartBytes = 20'000'000;
// The first of January 2000, so that the same parts give the same archive.
constexpr std::time_t newPartTime = 946'728'000;

}  // namespace

struct Package::Archive {
    zip_source_t* source = nullptr;
    zip_t* zip = nullptr;

    Archive(std::string_view bytes, int flags) {
        zip_error_t error;
        zip_error_init(&error);
        source = zip_source_buffer_create(bytes.data(), bytes.size(), 0, &error);
        if (source == nullptr) throw std::bad_alloc();
        zip = zip_open_from_source(source, flags, &error);
        const std::string cause = zip_error_code_zip(&error) == ZIP_ER_NOZIP
                                      ? "the list of its parts is missing"
                                      : zip_error_strerror(&error);
        zip_error_fini(&error);
        if (zip != nullptr) {
            zip_source_keep(source);
            return;
        }
        zip_source_free(source);
        throw Error("is cut short or damaged: {}", cause);
    }

    Archive(const Archive&) = delete;
    Archive& operator=(const Archive&) = delete;

    ~Archive() {
        if (zip != nullptr) zip_discard(zip);
        zip_source_free(source);
    }

    [[noreturn]] void fail() const {
        throw Error("is damaged: its parts cannot be packed again ({})", zip_strerror(zip));
    }

    zip_stat_t status(std::uint64_t index) const {
        zip_stat_t found;
        if (zip_stat_index(zip, index, ZIP_FL_UNCHANGED, &found) != 0)
            throw Error("is damaged: {}", zip_strerror(zip));
        return found;
    }

    /// Takes over the content.
    void put(const std::string& name, zip_source_t* content, std::int32_t method, std::time_t time) const {
        const std::int64_t index = content == nullptr ? -1 : zip_file_add(zip, name.c_str(), content, 0);
        if (index < 0) {
            zip_source_free(content);
            fail();
        }
        if (method != ZIP_CM_DEFAULT)
            zip_set_file_compression(zip, index, method, method == ZIP_CM_DEFLATE ? 6 : 0);
        zip_file_set_mtime(zip, index, time, 0);
    }

    /// The content must last until close().
    void put(const std::string& name, std::string_view content, std::time_t time) const {
        put(name, zip_source_buffer(zip, content.data(), content.size(), 0), ZIP_CM_DEFLATE, time);
    }

    std::string close() {
        if (zip_close(zip) != 0) fail();
        zip = nullptr;
        std::string bytes;
        if (zip_source_open(source) == 0 && zip_source_seek(source, 0, SEEK_END) == 0) {
            bytes.resize(zip_source_tell(source));
            zip_source_seek(source, 0, SEEK_SET);
            if (zip_source_read(source, bytes.data(), bytes.size()) == std::ssize(bytes)) return bytes;
        }
        throw Error("cannot be packed again");
    }
};

Package::Package(std::string_view bytes) : archive_(std::make_unique<Archive>(bytes, 0)) {
    const std::int64_t count = zip_get_num_entries(archive_->zip, 0);
    if (count > maxParts) throw Error("has {} parts, over the limit of {}", count, maxParts);
    std::uint64_t total = 0;
    for (std::int64_t index = 0; index < count; ++index) {
        const zip_stat_t part = archive_->status(index);
        if (part.encryption_method != ZIP_EM_NONE)
            throw Error("is protected by a password; save a copy without it");
        total += std::min(part.size, maxUnpackedBytes);
        if (!indices_.emplace(part.name, index).second)
            throw Error("is damaged: it has {} twice", printable(part.name));
        names_.emplace_back(part.name);
    }
    if (total >= maxUnpackedBytes || (total > smallPartBytes && total / maxShrinking > bytes.size()))
        throw Error("looks like a zip bomb: its {} unpack to {}, and the limit is {} times as much, or {}",
                    formatBytes(bytes.size()), formatBytes(total), maxShrinking,
                    formatBytes(maxUnpackedBytes));
}

Package::~Package() = default;

std::string Package::read(const std::string& name) {
    if (!has(name)) throw Error("is damaged: it lacks its part {}", printable(name));
    if (const auto found = changed_.find(name); found != changed_.end()) return found->second;
    const std::uint64_t size = archive_->status(indices_.at(name)).size;
    if (size > maxPartBytes)
        throw Error("has a part of {}, {}, over the limit of {}", formatBytes(size), printable(name),
                    formatBytes(maxPartBytes));
    if (wasRead_.insert(name).second) readBytes_ += size;
    if (readBytes_ > maxReadBytes)
        throw Error("has more text and markup than the limit of {}", formatBytes(maxReadBytes));
    const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file(
        zip_fopen_index(archive_->zip, indices_.at(name), 0), zip_fclose);
    // One byte more, to reach the checksum, and to see whether the size was true.
    std::string content(size + 1, '\0');
    if (!file || zip_fread(file.get(), content.data(), size + 1) != static_cast<std::int64_t>(size) ||
        zip_fread(file.get(), &content.back(), 1) != 0)
        throw Error("is damaged: its part {} cannot be unpacked, or is not the size that it claims",
                    printable(name));
    content.pop_back();
    return content;
}

void Package::rewriteText(const std::string& name, Declaration declaration,
                          const std::function<std::string(std::string_view)>& rewrite) {
    std::string bytes = read(name);
    try {
        const EncodedText text(std::exchange(bytes, {}), declaration);
        if (std::string result = rewrite(text.text()); result != text.text())
            changed_[name] = text.encode(std::move(result));
    } catch (const Cancelled&) {
        throw;
    } catch (const Error& error) {
        throw Error("its part {} {}", printable(name), error.what());
    }
}

void Package::rewriteXml(const std::string& name, const std::function<void(MarkupTree&)>& visit) {
    rewriteText(name, Declaration::Xml, [&](std::string_view text) {
        if (text.empty()) return std::string();
        MarkupTree tree = readXml(text);
        visit(tree);
        return tree.result();
    });
}

/// In a new archive: libzip 1.7 frees a buffer that it does not own when it changes one in place.
std::string Package::finish() {
    Archive result({}, ZIP_TRUNCATE);
    for (const std::string& name : names_) {
        const std::uint64_t index = indices_.at(name);
        const zip_stat_t old = archive_->status(index);
        if (const auto changed = changed_.find(name); changed != changed_.end())
            result.put(name, changed->second, old.mtime);
        else
            result.put(name, zip_source_zip(result.zip, archive_->zip, index, 0, 0, -1),
                       old.comp_method == ZIP_CM_STORE ? ZIP_CM_STORE : ZIP_CM_DEFAULT, old.mtime);
    }
    return result.close();
}

std::string Package::of(const std::vector<std::pair<std::string, std::string>>& parts) {
    Archive archive({}, ZIP_TRUNCATE);
    for (const auto& [name, content] : parts) archive.put(name, content, newPartTime);
    return archive.close();
}

}  // namespace dragoman
