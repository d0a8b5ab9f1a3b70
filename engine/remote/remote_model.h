#pragma once

#include "engine/api/segment_translator.h"
#include "engine/library/library.h"
#include "engine/remote/dispatcher.h"

namespace dragoman {

/// A model that Triton serves at one or more addresses. It must outlive its translators. Any thread may use
/// it.
class RemoteModel {
public:
    RemoteModel(Connection connection, std::function<void(const std::string&)> log)
        : dispatcher_(std::move(connection), std::move(log)) {}

    const Connection& connection() const { return dispatcher_.connection(); }

    // These two ask a server, and wait.
    /// Its `revision` differs between servers that could translate differently.
    InstalledModel describe(const std::stop_token& stop);
    SharedSegmentTranslator open(const Direction& direction, const std::stop_token& stop);
    /// What open() gave, unless a job of that has failed since: the servers may have a new version.
    SharedSegmentTranslator find(const Direction& direction);

private:
    class InDirection;

    /// Makes one call, and waits. `read` gets the answer.
    void ask(const std::string& name, const Json& message, const std::function<void(const Json&)>& read,
             const std::stop_token& stop);

    std::mutex mutex_;
    std::map<Direction, std::shared_ptr<const InDirection>> opened_;
    Dispatcher dispatcher_;
};

/// Adds a remote model to the library, once each of its addresses has answered for the same model.
InstalledModel connectModel(const Library& library, const std::string& name, Connection connection,
                            const Progress& progress);

}  // namespace dragoman
