#pragma once

#include "engine/documents/filters/messages/access_keys.h"
#include "engine/documents/filters/messages/placeholders.h"
#include "engine/documents/pass.h"

namespace dragoman {

/// One message of a program, as plain text. Nothing if it has no translation whose placeholders work.
std::optional<std::string> translateMessage(std::string message, Placeholders::Syntax syntax,
                                            const AccessKeys& accessKeys, Pass& pass);

}  // namespace dragoman
