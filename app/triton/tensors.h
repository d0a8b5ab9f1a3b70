#pragma once

#include "app/triton/served_model.h"
#include "app/triton/triton_api.h"

namespace dragoman::triton {

/// Throws what Triton returned, if anything.
void check(api::Error* error);
/// Logs it instead.
void logIfFailed(api::Error* error);
void log(api::Level level, const std::string& message);
/// Null for null.
api::Error* errorOf(const std::exception_ptr& failure);

using Shape = std::vector<std::int64_t>;

/// Sets `shape` to that of the texts. Throws BadInput.
TextRequest readRequest(api::Request* request, Shape& shape);
/// Adds the outputs that the request asks for.
void addOutputs(api::Response* response, api::Request* request, const Shape& shape,
                const std::vector<Answer>& answers);

/// Adds the inputs and outputs that a config lacks.
void completeConfig(Json& config);

}  // namespace dragoman::triton
