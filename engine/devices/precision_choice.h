#pragma once

#include "engine/api/options.h"
#include "engine/network/weights.h"
#include "engine/types/device_choice.h"

namespace dragoman {

struct DeviceAndPrecision {
    DeviceChoice device;
    Precision precision = Precision::Int8;  // on the CPU
    std::optional<Precision> gpuPrecision;  // as in ModelRequest
};

/// What a device and the name of a precision, which may be blank, mean together. With no kind of device
/// named, int8 chooses the CPU and float16 a GPU. Throws if they cannot go together.
DeviceAndPrecision deviceAndPrecisionFor(DeviceChoice device, const std::string& precision);

/// The same from two names, each of which may be blank. Throws BadInput.
void setDevice(ModelRequest& request, const std::string& device, const std::string& precision);

}  // namespace dragoman
