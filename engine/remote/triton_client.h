#pragma once

#include "engine/http/http.h"
#include "engine/support/json_file.h"
#include "engine/types/connection.h"

namespace dragoman {

/// Another server, or this one later, may do better.
class ServerFault : public Error {
public:
    ServerFault(const std::string& cause, bool mayPassSoon) : Error("{}", cause), mayPassSoon_(mayPassSoon) {}

    bool mayPassSoon() const { return mayPassSoon_; }

private:
    bool mayPassSoon_;
};

/// From the connection's file, or else from DRAGOMAN_TRITON_TOKEN. It is never sent in the clear.
std::string tokenFor(const Connection& connection, const TritonAddress& address);

/// Makes calls to one address, over Triton's HTTP interface. One thread at a time may use it.
class TritonClient {
public:
    TritonClient(const Connection& connection, const TritonAddress& address)
        : connection_(connection), address_(address) {}

    /// Throws ServerFault, Cancelled, or BadInput if the server refuses what was sent.
    Json call(const std::string& name, const Json& message, const std::stop_token& stop);

private:
    const Connection& connection_;
    const TritonAddress& address_;
    HttpConnection http_;
};

}  // namespace dragoman
