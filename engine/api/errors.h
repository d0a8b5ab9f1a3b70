#pragma once

#include <stdexcept>

namespace dragoman {

// What a caller may want to tell apart, besides Cancelled. The message of every exception is for the user.

/// The text cannot be translated as it was given.
class BadInput : public std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// The model that was asked for does not have the languages.
class NoRoute : public std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// A GPU was insisted on, and could not do the work.
class DeviceFailure : public std::runtime_error {
    using std::runtime_error::runtime_error;
};

}  // namespace dragoman
