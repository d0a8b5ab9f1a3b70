#include "engine/remote/triton_client.h"

#include <re2/re2.h>

#include "engine/api/errors.h"
#include "engine/remote/tensor_names.h"
#include "engine/remote/wire.h"
#include "engine/support/folders.h"
#include "engine/text/unicode.h"
#include "platform/files.h"

namespace dragoman {
namespace {

constexpr std::size_t maxAnswerBytes = 64'000'000;
constexpr std::uint64_t maxTokenBytes = 16'000;

[[noreturn]] void refuseAnswer(const HttpResponse& response, bool hasToken) {
    const Json body = parseJsonOrNull(response.explanation);
    const bool isTritons = body.is_object() && body.contains("error") && body["error"].is_string();
    const std::string said =
        isTritons ? body["error"].get<std::string>() : fmt::format("status {}", response.status);
    if (response.status == 401 || response.status == 403)
        throw ServerFault(
            hasToken ? "it refuses the token" : "it wants a token, which goes only to a tritons:// address",
            false);
    if (response.status == 400 && isTritons) throw BadInput(said);
    throw ServerFault(said, response.status >= 500 || response.status == 404 || response.status == 429);
}

}  // namespace

std::string tokenFor(const Connection& connection, const TritonAddress& address) {
    if (!address.isSecure) return {};
    std::string token = connection.tokenFile.empty() ? environment({"DRAGOMAN_TRITON_TOKEN"})
                                                     : readFile(connection.tokenFile, maxTokenBytes);
    if (token.starts_with("\xEF\xBB\xBF")) token.erase(0, 3);
    token = trimmed(token);
    if (!RE2::FullMatch(token, "[!-~]*") || (token.empty() && !connection.tokenFile.empty()))
        throw FileError(connection.tokenFile.empty() ? "DRAGOMAN_TRITON_TOKEN" : connection.tokenFile,
                        "must hold a token, as one word of ASCII, and nothing else");
    return token;
}

Json TritonClient::call(const std::string& name, const Json& message, const std::stop_token& stop) try {
    const Json input{{"name", tensors::textInput},
                     {"datatype", "BYTES"},
                     {"shape", {1, 1}},
                     {"data", Json::array({wire::textOf(message)})}};
    const Json body{{"parameters", {{wire::callParameter, name}}},
                    {"inputs", Json::array({input})},
                    {"outputs", Json::array({{{"name", tensors::textOutput}}})}};
    std::string answer;
    const HttpRequest request{.url = address_.inferenceUrl(),
                              .token = tokenFor(connection_, address_),
                              .onBody =
                                  [&](const HttpBody& part) {
                                      if (answer.append(part.bytes).size() > maxAnswerBytes)
                                          throw ServerFault(
                                              "its answer is over " + formatBytes(maxAnswerBytes), false);
                                  },
                              .stop = stop};
    const HttpResponse response =
        http_.postJson(request, body.dump(), std::chrono::seconds(connection_.timeoutSeconds));
    if (response.status != 200) refuseAnswer(response, !request.token.empty());
    return parseJsonOrNull(parseJsonOrNull(answer).at("outputs").at(0).at("data").at(0).get<std::string>())
        .get<Json::object_t>();
} catch (const NetworkTimeout& error) {
    throw ServerFault(error.what(), false);
} catch (const NetworkError& error) {
    throw ServerFault(error.what(), true);
} catch (const Json::exception&) {
    throw ServerFault("its answer is not that of Dragoman's backend", false);
}

}  // namespace dragoman
