#pragma once

#include "app/server/http_message.h"
#include "app/server/served_model.h"
#include "engine/support/json_file.h"

// The conf.json of OpenNMT-py's REST server.
namespace dragoman::server {

/// What only OpenNMT's routes need of a model.
struct OpenNmtEntry {
    /// What a sum of log-probabilities is divided by to give a score.
    enum class Penalty { None, Tokens, TokensWithStart };

    Record description;  // as /models gives it
    TranslationOptions options;
    int results = 1;
    Penalty penalty = Penalty::None;
    bool takesPrefix = false;
};

bool isOpenNmtConfig(const JsonFile& root);
/// `usual` holds the settings that the file has no word for. Throws, naming it, for whatever cannot be
/// honoured.
std::vector<ServedModel> readOpenNmtModels(const JsonFile& root, const ServedModel& usual);

}  // namespace dragoman::server
