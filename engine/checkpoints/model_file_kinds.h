#pragma once

#include "platform/files.h"

// What a model's file looks like, for the importer, the window and the errors.
namespace dragoman {

struct ModelFileKind {
    enum class Role {
        Weights,  // a folder with one is a model's
        Part,     // it stands for the model beside it
        Archive,  // that must be imported
        Package,  // an archive that can also be read where it lies
        Unread,
    };

    std::string_view ending;
    Role role = Role::Weights;
    std::string_view format;  // for people

    bool isArchive() const { return role == Role::Archive || role == Role::Package; }
};

/// Null for any other name. One that is no archive may also end in .gz or .zst.
const ModelFileKind* modelFileKindOf(std::string_view name);
/// The name without any such ending.
std::string modelFileStem(std::string_view name);

/// Whether a file is by its name and its start one that PyTorch saved in training. A text in Portuguese may
/// be named alike.
bool isTrainingCheckpoint(const fs::path& file);
/// Whether a file or a folder is meant as a model, also one that will be refused.
bool looksLikeModel(const fs::path& path);

/// Such as "*.zip *.pt", for a file dialog.
std::string modelFilePatterns();
/// Such as ".npz (Marian), .nemo (NeMo)".
std::string modelFilesInWords();

}  // namespace dragoman
