#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>

namespace dragoman {

namespace fs = std::filesystem;

/// An open file. Every failure is a FileError, or OutOfDescriptors.
class File {
public:
    /// Any write changes it, even one that puts the time of modification back. So does a new name or owner.
    struct Stamp {
        std::uint64_t size = 0;
        std::chrono::nanoseconds changed{};

        bool operator==(const Stamp&) const = default;
    };

    /// Opens a regular file for reading.
    explicit File(const fs::path& path);
    /// Opens or creates a file, with its folders, to add to its end.
    static File forAppending(const fs::path& path);

    File(File&& other) noexcept;
    File& operator=(File&& other) noexcept;
    ~File();

    const fs::path& path() const { return path_; }
    std::uint64_t size() const;
    void read(std::uint64_t offset, std::span<std::byte> bytes) const;
    Stamp stamp() const;
    int descriptor() const { return descriptor_; }

    void append(std::span<const std::byte> bytes);
    void clear();
    void flushToDisk();
    /// Takes an exclusive lock that lasts until the file is closed. False if another holder has it.
    bool tryLock();
    /// Whether the path still names this file.
    bool isAtPath() const;

private:
    File(fs::path path, int flags);
    [[noreturn]] void fail(const char* action) const;

    fs::path path_;
    int descriptor_ = -1;
};

/// Writes beside its target and renames on commit, so that the target is always whole.
class AtomicFile {
public:
    explicit AtomicFile(fs::path target);
    AtomicFile(const AtomicFile&) = delete;
    AtomicFile& operator=(const AtomicFile&) = delete;
    ~AtomicFile();

    File& file() { return file_; }
    void append(std::string_view text) { file_.append(std::as_bytes(std::span(text))); }
    /// Lets nobody read it who cannot read `source`, if that is a file. It comes before the first append().
    void keepAsPrivateAs(const fs::path& source);
    void commit();

private:
    fs::path target_;
    fs::perms allowed_ = fs::perms::mask;
    File file_;
    bool committed_ = false;
};

/// What the system knows of a file without opening it. All is zero for one that is not there.
struct FileStatus {
    std::uint64_t id = 0;  // it stays when the file is renamed
    File::Stamp stamp;
    std::chrono::nanoseconds modified{};
};
FileStatus fileStatusOf(const fs::path& path);

/// Refuses a file over `maxBytes` without reading it.
std::string readFile(const fs::path& path, std::uint64_t maxBytes);
void writeFile(const fs::path& path, std::string_view content);

/// Renames a stored file that cannot be read, so that writing a new one loses nothing.
void setAside(const fs::path& file);

/// Throws OutOfDescriptors if no file can be opened now. Libraries report that as a fault of the file.
void requireFreeDescriptor();

/// Throws if the disk that holds `folder`, which is created if need be, has less than `bytes` free.
void requireSpace(const fs::path& folder, std::uint64_t bytes);

/// Whether a name can be that of a file or folder anywhere, and in a URL, without hiding or leaving its
/// place.
bool isPlainName(std::string_view name);

/// Whether a relative path leads to something inside the folder that it starts from.
bool staysInside(const fs::path& path);

/// Such as "242 MB".
std::string formatBytes(std::uint64_t bytes);

}  // namespace dragoman
