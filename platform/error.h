#pragma once

#include <fmt/core.h>

#include <filesystem>
#include <stdexcept>

namespace dragoman {

/// A failure whose message is written for the user and names the cause.
class Error : public std::runtime_error {
public:
    template <class... Arguments>
    explicit Error(fmt::format_string<Arguments...> format, Arguments&&... arguments)
        : std::runtime_error(fmt::format(format, std::forward<Arguments>(arguments)...)) {}
};

/// Something is wrong with one file; the message starts with its path.
class FileError : public Error {
public:
    template <class... Arguments>
    FileError(const std::filesystem::path& file, fmt::format_string<Arguments...> format,
              Arguments&&... arguments)
        : Error("{}: {}", file.string(), fmt::format(format, std::forward<Arguments>(arguments)...)) {}
};

/// The disk is at fault, and not what was to be written to it.
class WriteError : public FileError {
    using FileError::FileError;
};

/// The process or the system has too many files open. It says nothing of the file, and may pass.
class OutOfDescriptors : public Error {
public:
    OutOfDescriptors() : Error("too many files are open; try again, or raise the limit with ulimit -n") {}
};

/// A name from a file or a server, made fit for a message: short, and with no control characters.
inline std::string printable(std::string_view name) {
    std::string text(name.substr(0, 100));
    for (char& each : text) each = each >= ' ' && each <= '~' ? each : '?';
    return text;
}

/// The text to show for any exception.
inline std::string messageOf(const std::exception& error) {
    if (dynamic_cast<const std::bad_alloc*>(&error) != nullptr) return "not enough memory";
    if (const auto* files = dynamic_cast<const std::filesystem::filesystem_error*>(&error))
        return files->path1().string() + ": " + files->code().message();
    return error.what();
}

}  // namespace dragoman
