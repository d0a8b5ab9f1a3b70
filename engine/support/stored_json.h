#pragma once

#include <filesystem>
#include <functional>

namespace dragoman {

/// Makes way for writing a JSON file of a user's. One that `read` refuses is renamed, and true is returned.
/// One that a later release wrote is that release's to open again, so it stays and the refusal is thrown.
bool setAsideIfDamaged(const std::filesystem::path& file, int newestVersion,
                       const std::function<void()>& read);

}  // namespace dragoman
