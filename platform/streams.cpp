#include "platform/streams.h"

#include <poll.h>
#include <unistd.h>

#include <array>

#include "platform/error.h"
#include "platform/files.h"

namespace dragoman {

InputStream::InputStream(const std::string& path) : name_(path == "-" ? "standard input" : path) {
    if (path == "-") return;
    opened_.reset(std::fopen(path.c_str(), "rb"));
    if (!opened_) throw FileError(path, "cannot open: {}", std::generic_category().message(errno));
    descriptor_ = fileno(opened_.get());
}

bool InputStream::readInto(std::string& bytes) {
    std::array<char, 65536> block;
    ssize_t count = 0;
    do count = read(descriptor_, block.data(), block.size());
    while (count < 0 && errno == EINTR);
    if (count < 0) throw FileError(name_, "cannot read: {}", std::generic_category().message(errno));
    bytes.append(block.data(), count);
    return count > 0;
}

void InputStream::readRestInto(std::string& bytes, std::size_t maxBytes) {
    while (readInto(bytes))
        if (bytes.size() > maxBytes) throw FileError(name_, "is over the limit of {}", formatBytes(maxBytes));
}

bool InputStream::isReadyWithin(std::chrono::milliseconds time) const {
    pollfd input{.fd = descriptor_, .events = POLLIN};
    return poll(&input, 1, static_cast<int>(time.count())) > 0;
}

bool isStream(const fs::path& path) {
    // These name an open file, and may lead to a regular one that the shell is adding to.
    for (const char* start : {"/dev/std", "/dev/fd/", "/proc/self/fd/"})
        if (path.string().starts_with(start)) return true;
    return path == "-" || (fs::exists(path) && !fs::is_regular_file(path) && !fs::is_directory(path));
}

void redirectTo(const fs::path& stream) {
    if (stream != "-" && stream != "/dev/stdout" && std::freopen(stream.c_str(), "a", stdout) == nullptr)
        throw FileError(stream, "cannot open: {}", std::generic_category().message(errno));
}

bool errorsGoToTerminal() {
    return isatty(STDERR_FILENO) != 0;
}

}  // namespace dragoman
