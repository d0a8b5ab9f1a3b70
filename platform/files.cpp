#include "platform/files.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <thread>
#include <utility>

#include "platform/error.h"

namespace dragoman {
namespace {

/// The name is fixed, so that what a killed writer left is reused; the lock keeps two writers apart.
File lockTemporary(const fs::path& target) {
    constexpr std::size_t maxKeptNameLength = 100;
    std::string name = target.filename().string();
    if (name.size() > maxKeptNameLength) name = fmt::format("{:x}", std::hash<std::string>()(name));
    while (true) {
        File file = File::forAppending(target.parent_path() / ("." + name + ".dragoman-part"));
        if (file.tryLock() && file.isAtPath()) {
            file.clear();
            return file;
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
}

File::Stamp stampOf(const struct stat& status) {
    return {static_cast<std::uint64_t>(status.st_size),
            std::chrono::seconds(status.st_ctim.tv_sec) + std::chrono::nanoseconds(status.st_ctim.tv_nsec)};
}

}  // namespace

File::File(fs::path path, int flags)
    : path_(std::move(path)), descriptor_(open(path_.c_str(), flags | O_CLOEXEC | O_NONBLOCK, 0666)) {
    if (descriptor_ < 0) fail("open");
}

File::File(const fs::path& path) : File(path, O_RDONLY) {
    if (!fs::is_regular_file(path)) throw FileError(path, "is not a regular file");
}

File File::forAppending(const fs::path& path) {
    std::error_code reportedByOpen;
    fs::create_directories(path.parent_path(), reportedByOpen);
    if (reportedByOpen && path.has_parent_path())
        throw FileError(path.parent_path(), "cannot create the folder: {}", reportedByOpen.message());
    return {path, O_RDWR | O_CREAT | O_APPEND};
}

File::File(File&& other) noexcept
    : path_(std::move(other.path_)), descriptor_(std::exchange(other.descriptor_, -1)) {}

File& File::operator=(File&& other) noexcept {
    std::swap(path_, other.path_);
    std::swap(descriptor_, other.descriptor_);
    return *this;
}

File::~File() {
    if (descriptor_ >= 0) close(descriptor_);
}

void File::fail(const char* action) const {
    if (errno == EMFILE || errno == ENFILE) throw OutOfDescriptors();
    const std::string reason = std::generic_category().message(errno);
    if (std::string_view(action) == "write") throw WriteError(path_, "cannot write: {}", reason);
    throw FileError(path_, "cannot {}: {}", action, reason);
}

std::uint64_t File::size() const {
    struct stat status {};
    if (fstat(descriptor_, &status) != 0) fail("read");
    return status.st_size;
}

void File::read(std::uint64_t offset, std::span<std::byte> bytes) const {
    while (!bytes.empty()) {
        const ssize_t count = pread(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
        if (count < 0 && errno == EINTR) continue;
        if (count < 0) fail("read");
        if (count == 0) throw FileError(path_, "is truncated");
        offset += count;
        bytes = bytes.subspan(count);
    }
}

File::Stamp File::stamp() const {
    struct stat status {};
    if (fstat(descriptor_, &status) != 0) fail("read");
    return stampOf(status);
}

void File::append(std::span<const std::byte> bytes) {
    while (!bytes.empty()) {
        const ssize_t count = write(descriptor_, bytes.data(), bytes.size());
        if (count < 0 && errno == EINTR) continue;
        if (count < 0) fail("write");
        bytes = bytes.subspan(count);
    }
}

void File::clear() {
    if (ftruncate(descriptor_, 0) != 0) fail("write");
}

void File::flushToDisk() {
    if (fsync(descriptor_) != 0) fail("write");
}

bool File::tryLock() {
    // Where the file system has no locks, going on unlocked is better than never writing.
    return flock(descriptor_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

bool File::isAtPath() const {
    struct stat opened {};
    struct stat named {};
    return fstat(descriptor_, &opened) == 0 && stat(path_.c_str(), &named) == 0 &&
           opened.st_ino == named.st_ino;
}

AtomicFile::AtomicFile(fs::path target) : target_(std::move(target)), file_(lockTemporary(target_)) {}

AtomicFile::~AtomicFile() {
    if (!committed_) unlink(file_.path().c_str());
}

void AtomicFile::keepAsPrivateAs(const fs::path& source) {
    std::error_code unknown;
    if (!fs::is_regular_file(source, unknown)) return;
    const fs::perms own = fs::status(source).permissions();
    allowed_ = fs::perms::owner_all;
    if ((own & fs::perms::group_read) != fs::perms::none) allowed_ |= fs::perms::group_all;
    if ((own & fs::perms::others_read) != fs::perms::none) allowed_ |= fs::perms::others_all;
    fs::permissions(file_.path(), fs::status(file_.path()).permissions() & allowed_, unknown);
}

void AtomicFile::commit() {
    file_.flushToDisk();
    std::error_code error;
    if (const auto old = fs::status(target_, error); !error)
        fs::permissions(file_.path(), old.permissions() & allowed_, error);
    fs::rename(file_.path(), target_, error);
    if (error) throw FileError(target_, "cannot write: {}", error.message());
    committed_ = true;
}

FileStatus fileStatusOf(const fs::path& path) {
    struct stat status {};
    stat(path.c_str(), &status);
    return {status.st_ino, stampOf(status),
            std::chrono::seconds(status.st_mtim.tv_sec) + std::chrono::nanoseconds(status.st_mtim.tv_nsec)};
}

std::string readFile(const fs::path& path, std::uint64_t maxBytes) {
    const File file(path);
    if (file.size() > maxBytes)
        throw FileError(path, "is {}, over the limit of {}", formatBytes(file.size()), formatBytes(maxBytes));
    std::string content(file.size(), '\0');
    file.read(0, std::as_writable_bytes(std::span(content)));
    return content;
}

void writeFile(const fs::path& path, std::string_view content) {
    AtomicFile file(path);
    file.append(content);
    file.commit();
}

void setAside(const fs::path& file) {
    fs::path aside = fs::path(file) += ".unreadable";
    for (int copy = 2; fs::exists(aside); ++copy) aside.replace_extension(fmt::format("unreadable{}", copy));
    fs::rename(file, aside);
}

void requireFreeDescriptor() {
    const int descriptor = open("/", O_PATH | O_CLOEXEC);
    if (descriptor >= 0) close(descriptor);
    if (descriptor < 0 && (errno == EMFILE || errno == ENFILE)) throw OutOfDescriptors();
}

void requireSpace(const fs::path& folder, std::uint64_t bytes) {
    std::error_code error;
    fs::create_directories(folder, error);
    if (error)
        throw FileError(folder, "cannot create the folder: {}. Make it writable, or set DRAGOMAN_HOME",
                        error.message());
    const std::uint64_t available = fs::space(folder).available;
    if (available < bytes)
        throw WriteError(folder, "the disk is too full: {} are needed and {} are free", formatBytes(bytes),
                         formatBytes(available));
}

bool isPlainName(std::string_view name) {
    const auto allowed = [](unsigned char each) {
        return std::isalnum(each) != 0 || each == '-' || each == '_' || each == '.' || each == '+';
    };
    return !name.empty() && name.size() <= 200 && name.front() != '.' && std::ranges::all_of(name, allowed);
}

bool staysInside(const fs::path& path) {
    return !path.empty() && path.is_relative() && std::ranges::count(path, fs::path("..")) == 0;
}

std::string formatBytes(std::uint64_t bytes) {
    const auto size = static_cast<double>(bytes);
    if (size >= 1e9) return fmt::format("{:.1f} GB", size / 1e9);
    if (size >= 1e6) return fmt::format("{:.0f} MB", size / 1e6);
    return size >= 1e3 ? fmt::format("{:.0f} kB", size / 1e3) : fmt::format("{} bytes", bytes);
}

}  // namespace dragoman
