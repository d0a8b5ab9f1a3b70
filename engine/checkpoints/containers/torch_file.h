#pragma once

#include "engine/checkpoints/containers/pickle.h"

namespace dragoman {

/// What torch.save() wrote, in either of its forms. Only the tensors that are asked for are ever read.
class TorchFile {
public:
    explicit TorchFile(const Storage& whole);
    TorchFile(const TorchFile&) = delete;
    TorchFile& operator=(const TorchFile&) = delete;

    /// Whether a file starts as either form does.
    static bool recognizes(const Storage& whole);

    const Pickled& root() const { return *root_; }
    /// Those of a state dictionary, each with `prefix` before its name. Throws if it holds other objects.
    TensorFile tensorsIn(const Pickled& dictionary, const std::string& prefix = {});
    /// The parts, in order, of a file with the same objects, but only the data of those tensors.
    std::vector<Storage> withoutOtherData() const;

private:
    struct Data {
        std::shared_ptr<Storage> storage = std::make_shared<Storage>();
        std::uint64_t elementSize = 0;
        bool isUsed = false;
    };

    void readZipForm(const Storage& whole);
    void readLegacyForm(const Storage& whole);
    void readRoot(const Storage& bytes);
    const std::vector<const Pickled*>& referenceIn(const Pickled* persistent) const;
    const std::string& nameOf(const Pickled* object) const;
    std::vector<Index> integers(const Pickled* tuple) const;
    StoredTensor tensorOf(const std::string& name, const Pickled* call);

    std::filesystem::path path_;
    std::optional<PickleReader> reader_;
    Storage pickle_;
    const Pickled* root_ = nullptr;
    std::map<std::string, Data> data_;
};

}  // namespace dragoman
