#pragma once

#include <chrono>

#include "engine/api/options.h"
#include "engine/library/installed_model.h"

namespace dragoman::server {

struct OpenNmtEntry;

/// A model as the server offers it.
struct ServedModel {
    enum class WhenIdle { Unload, MoveToCpu };

    /// With the name and the languages that it is served under.
    InstalledModel model;
    /// The config has chosen among its languages.
    bool isNarrowed = false;
    /// Without a direction.
    ModelRequest request;
    TranslationOptions options;
    /// In place of the one in `options`: the window's glossary for the languages.
    bool usesSavedGlossary = false;
    /// Where several have the languages, the lowest is taken. Those with none come after, the best first.
    std::optional<int> rank;
    bool preloads = false;
    std::chrono::milliseconds idleTime{};  // 0 is never
    WhenIdle whenIdle = WhenIdle::Unload;
    /// If it comes from OpenNMT's conf.json. Its name is then its id.
    std::shared_ptr<const OpenNmtEntry> openNmt;
};

}  // namespace dragoman::server
