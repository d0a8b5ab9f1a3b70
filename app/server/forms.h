#pragma once

#include "app/server/http_message.h"

namespace dragoman::server {

/// Undoes percent-encoding. A sign that no two hexadecimal digits follow stays as it is.
std::string percentDecoded(std::string_view text);

/// Of a query string or a URL-encoded body.
Fields urlEncodedFields(std::string_view text);

/// In lower case and without parameters, such as "application/json".
std::string mediaTypeOf(const HttpRequest& request);

/// Those of a multipart or URL-encoded body. Throws Refusal if it is damaged.
Fields formFieldsOf(const HttpRequest& request);

}  // namespace dragoman::server
