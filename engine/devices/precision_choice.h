#pragma once

#include "engine/network/weights.h"
#include "engine/types/device_choice.h"

namespace dragoman {

struct DeviceAndPrecision {
    DeviceChoice device;
    Precision precision = Precision::Int8;  // on the CPU
};

/// What a device and the name of a precision, which may be blank, mean together. A precision that only one
/// kind of device has chooses that kind. Throws if they cannot go together.
DeviceAndPrecision deviceAndPrecisionFor(DeviceChoice device, const std::string& precision);

}  // namespace dragoman
