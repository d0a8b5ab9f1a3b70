#include "engine/storage/database.h"

#include <sqlite3.h>

#include <map>

#include "platform/files.h"

namespace dragoman {
namespace {

constexpr int waitMilliseconds = 10'000;

}  // namespace

struct Database::Connection {
    std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle{nullptr, sqlite3_close};
    std::map<std::string, std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>> statements;
};

Database::Database(fs::path file, const Schema& schema)
    : file_(std::move(file)), connection_(std::make_unique<Connection>()) {
    const bool isNew = !fs::exists(file_);
    if (isNew) requireSpace(file_.parent_path(), 0);
    sqlite3* handle = nullptr;
    const int status = sqlite3_open(file_.c_str(), &handle);
    connection_->handle.reset(handle);
    if (status != SQLITE_OK) fail();
    if (std::error_code ignored; isNew)
        fs::permissions(file_, fs::perms::owner_read | fs::perms::owner_write, ignored);
    sqlite3_busy_timeout(handle, waitMilliseconds);
    query("PRAGMA secure_delete = ON");
    const auto isBlank = [&] { return find("SELECT count(*) FROM sqlite_master") == "0"; };
    if (isBlank())
        transact([&] {
            const std::string setUp = fmt::format("{}; PRAGMA application_id = {}; PRAGMA user_version = {}",
                                                  schema.tables, schema.id, schema.version);
            if (isBlank() && sqlite3_exec(handle, setUp.c_str(), nullptr, nullptr, nullptr) != SQLITE_OK)
                fail();
        });
    if (find("PRAGMA application_id") != std::to_string(schema.id))
        throw DamagedDatabase(file_, "is a database of another kind");
    if (const int version = std::stoi(*find("PRAGMA user_version")); version > schema.version)
        throw FileError(file_, "has format version {}, from a later release of Dragoman", version);
}

Database::~Database() = default;

void Database::fail() const {
    sqlite3* handle = connection_->handle.get();
    if (const int code = sqlite3_errcode(handle); code == SQLITE_CORRUPT || code == SQLITE_NOTADB)
        throw DamagedDatabase(file_, "is damaged: {}", sqlite3_errmsg(handle));
    throw FileError(file_, "{}", sqlite3_errmsg(handle));
}

std::vector<Database::Row> Database::query(const std::string& statement,
                                           const std::vector<std::string_view>& values) {
    auto found = connection_->statements.find(statement);
    if (found == connection_->statements.end()) {
        sqlite3_stmt* prepared = nullptr;
        if (sqlite3_prepare_v2(connection_->handle.get(), statement.c_str(), -1, &prepared, nullptr) !=
            SQLITE_OK)
            fail();
        found = connection_->statements.try_emplace(statement, prepared, sqlite3_finalize).first;
    }
    const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> running(found->second.get(), sqlite3_reset);
    int place = 0;
    for (const std::string_view value : values)
        if (sqlite3_bind_text64(running.get(), ++place, value.empty() ? "" : value.data(), value.size(),
                                SQLITE_STATIC, SQLITE_UTF8) != SQLITE_OK)
            fail();
    std::vector<Row> rows;
    int status = 0;
    while ((status = sqlite3_step(running.get())) == SQLITE_ROW) {
        Row& row = rows.emplace_back(sqlite3_column_count(running.get()));
        for (int column = 0; column < std::ssize(row); ++column)
            if (const auto* bytes = static_cast<const char*>(sqlite3_column_blob(running.get(), column)))
                row[column].assign(bytes, sqlite3_column_bytes(running.get(), column));
    }
    if (status != SQLITE_DONE) fail();
    return rows;
}

std::optional<std::string> Database::find(const std::string& statement,
                                          const std::vector<std::string_view>& values) {
    std::vector<Row> rows = query(statement, values);
    return rows.empty() ? std::nullopt : std::optional(std::move(rows.front().front()));
}

void Database::transact(const std::function<void()>& work) {
    query("BEGIN IMMEDIATE");
    try {
        work();
        query("COMMIT");
    } catch (...) {
        sqlite3_exec(connection_->handle.get(), "ROLLBACK", nullptr, nullptr, nullptr);
        throw;
    }
}

void Database::compact() {
    query("VACUUM");
}

}  // namespace dragoman
