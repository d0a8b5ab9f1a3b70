#pragma once

#include "engine/network/packed_file.h"
#include "kernels/host_backend.h"

namespace dragoman {

/// A backend that computes the products of the layers from their published weights instead. It reads each
/// matrix when it is needed, so a model of any size can be tried, though slowly.
class FloatTrial final : public HostBackend {
public:
    /// What each layer's tensor was made from, with the float layout to read it in.
    using Layers = std::map<const Buffer*, PackedFile::Entry>;

    /// For each layer, the squared error of int8 on the same input, as a share of each output's own square,
    /// averaged over the outputs. A few huge outputs then hide nothing.
    using Deviations = std::map<const Buffer*, double>;

    /// `inner` computes in host memory. `deviations` is filled if it is given. All must outlive the trial.
    FloatTrial(Backend& inner, const Layers& layers, Deviations* deviations, const Progress& progress)
        : inner_(inner), layers_(layers), deviations_(deviations), progress_(progress) {}

    std::string description() const override { return inner_.description(); }
    std::vector<std::unique_ptr<Backend>> lanes() const override;
    void normalize(const NormOp& op) override { inner_.normalize(op); }
    void linear(const LinearOp& op) override;
    void writeKvCache(const KvCacheWriteOp& op) override { inner_.writeKvCache(op); }
    void attend(const AttendOp& op) override { inner_.attend(op); }
    void recur(const RecurOp& op) override { inner_.recur(op); }
    void predict(const PredictOp& op) override { inner_.predict(op); }

private:
    std::vector<float> productOf(const LinearOp& op, const Tensor& weights);

    Backend& inner_;
    const Layers& layers_;
    Deviations* deviations_;
    const Progress& progress_;
    std::size_t products_ = 0;
};

}  // namespace dragoman
