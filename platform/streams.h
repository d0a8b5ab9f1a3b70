#pragma once

#include <chrono>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>

namespace dragoman {

inline constexpr const char* standardInputPath = "/dev/stdin";

/// A file or a pipe, read from start to end. Every failure is a FileError.
class InputStream {
public:
    /// "-" is standard input.
    explicit InputStream(const std::string& path);

    const std::string& name() const { return name_; }
    /// Adds what is there, or waits for some. False at the end.
    bool readInto(std::string& bytes);
    /// Adds all that is left. Throws if `bytes` then has more than `maxBytes`.
    void readRestInto(std::string& bytes, std::size_t maxBytes);
    bool isReadyWithin(std::chrono::milliseconds time) const;

private:
    std::string name_;
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> opened_{nullptr, std::fclose};
    int descriptor_ = 0;
};

/// Whether a path is "-", or names a pipe, a device or a file that the process has open.
bool isStream(const std::filesystem::path& path);
/// Makes standard output add to a stream.
void redirectTo(const std::filesystem::path& stream);
bool errorsGoToTerminal();

}  // namespace dragoman
