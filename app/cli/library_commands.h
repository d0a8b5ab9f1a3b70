#pragma once

#include "app/cli/commands.h"
#include "engine/install/installer.h"

namespace dragoman::cli {

struct SearchArguments {
    std::vector<std::string> words;
    Direction direction;
    bool json = false;
};

struct ExportArguments {
    std::string name;
    std::string file;  // blank: NAME.tar
    bool replaces = false;
    std::string repository;  // Triton's, in place of a file
};

struct ConnectArguments {
    std::string name;
    std::vector<std::string> urls;
    std::string tokenFile;
    int timeoutSeconds = Connection().timeoutSeconds;
};

ExitStatus listModels(bool json);
ExitStatus searchModels(const SearchArguments& arguments);
/// With no id, the recommendation for the languages, or with none of those, the starter.
ExitStatus installModel(const std::string& id, const Direction& direction);
ExitStatus importModel(ImportRequest request);
ExitStatus connectModel(const ConnectArguments& arguments);
ExitStatus exportModel(const ExportArguments& arguments);
ExitStatus removeModels(const std::vector<std::string>& names);
ExitStatus renameModel(const std::string& name, const std::string& newName);
/// With no names, all.
ExitStatus verifyModels(std::vector<std::string> names);
/// With no name, all.
ExitStatus refreshCatalogues(const std::string& name, const std::string& url);
/// With no folder, it only shows where the library is.
ExitStatus chooseFolder(const std::string& folder);

}  // namespace dragoman::cli
