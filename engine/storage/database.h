#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "platform/error.h"

namespace dragoman {

/// The file is no database, is damaged, or is one of another program.
class DamagedDatabase : public FileError {
    using FileError::FileError;
};

/// An SQLite file that only its owner can read, and that several processes may share. Every failure is a
/// FileError.
class Database {
public:
    using Row = std::vector<std::string>;

    struct Schema {
        int id = 0;  // tells one kind of file from another
        int version = 0;
        const char* tables = nullptr;
    };

    /// Creates the file if need be. Throws if it is from a later release.
    Database(std::filesystem::path file, const Schema& schema);
    ~Database();

    /// One statement, with a value for each "?". Values are text that may hold any byte.
    std::vector<Row> query(const std::string& statement, const std::vector<std::string_view>& values = {});
    /// The first column of the first row.
    std::optional<std::string> find(const std::string& statement,
                                    const std::vector<std::string_view>& values = {});
    /// All of `work` is stored, or none.
    void transact(const std::function<void()>& work);
    /// Gives the space of what was deleted back to the disk, and leaves no trace of it in the file.
    void compact();

private:
    struct Connection;

    [[noreturn]] void fail() const;

    std::filesystem::path file_;
    std::unique_ptr<Connection> connection_;
};

}  // namespace dragoman
