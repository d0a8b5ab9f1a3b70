#pragma once

#include "engine/checkpoints/checkpoint.h"

namespace dragoman {

// One for each family of formats. They leave `path`, `files` and `hints` to the caller.
Checkpoint openHuggingFace(ModelFiles& files);
Checkpoint openNativeMarian(ModelFiles& files);
Checkpoint openCTranslate2(ModelFiles& files);
Checkpoint openGguf(ModelFiles& files);
Checkpoint openNemo(ModelFiles& files);
/// Of fairseq or OpenNMT-py.
Checkpoint openTrainingCheckpoint(ModelFiles& files);

bool holdsNativeMarian(const ModelFiles& files);
bool holdsCTranslate2(const ModelFiles& files);
inline bool isGgufForPictures(const std::string& name) {
    return name.find("mmproj") != std::string::npos;
}

bool holdsGguf(const ModelFiles& files);
bool holdsNemo(const ModelFiles& files);
bool holdsTrainingCheckpoint(const ModelFiles& files);

}  // namespace dragoman
