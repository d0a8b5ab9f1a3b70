#pragma once

#include "engine/compare/measurement.h"

namespace dragoman {

struct Sweep {
    Comparison results;
    /// With no references, chrF is against this column's translations, and shows only how near others come.
    std::string yardstick;

    /// Such as "chrF", or "chrF against t5-base (beam 4)".
    std::string measureName() const { return yardstick.empty() ? "chrF" : "chrF against " + yardstick; }
};

/// How a model is run, where that may differ between columns.
struct Variant {
    DeviceChoice device;
    Precision precision = Precision::Int8;
    SearchMode search = SearchMode::Auto;
    int beam = 4;

    /// `usual` is the model with any settings.
    System appliedTo(System usual) const;
    bool operator==(const Variant&) const = default;
};

/// Each model with several searches and precisions, on each kind of device that `device` allows and that can
/// be used. The models come best first, and the first system is the most careful of all.
std::vector<System> variantsOf(const std::vector<System>& models, const DeviceChoice& device);

/// `onChange` is optional, and comes after each system.
Sweep sweep(ParallelText text, const std::vector<System>& systems, Engine* others,
            const std::function<void(const Sweep&)>& onChange, const Progress& progress);

}  // namespace dragoman
