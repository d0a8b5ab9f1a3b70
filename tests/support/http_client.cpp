#include "tests/support/http_client.h"

#include <arpa/inet.h>
#include <re2/re2.h>
#include <unistd.h>

#include "engine/text/replacing.h"
#include "engine/text/unicode.h"

namespace dragoman::testing {

HttpClient::HttpClient(const std::string& url) : socket_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
    const sockaddr_in address{
        AF_INET, htons(std::stoi(url.substr(url.rfind(':') + 1))), {htonl(INADDR_LOOPBACK)}};
    if (connect(socket_, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0) return;
    close(socket_);
    throw Error("nothing listens at {}", url);
}

HttpClient::~HttpClient() {
    close(socket_);
}

void HttpClient::send(std::string_view bytes) const {
    for (ssize_t sent = 0;
         !bytes.empty() && (sent = ::send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL)) > 0;)
        bytes.remove_prefix(sent);
}

bool HttpClient::fill() {
    std::string more(65536, '\0');
    const ssize_t size = recv(socket_, more.data(), more.size(), 0);
    if (size > 0) buffer_.append(more, 0, size);
    return size > 0;
}

Answer HttpClient::receive() {
    while (!contains(buffer_, "\r\n\r\n"))
        if (!fill()) return {};
    const std::size_t start = buffer_.find("\r\n\r\n") + 4;
    Answer answer{std::stoi(buffer_.substr(9, 3))};
    re2::StringPiece head(buffer_.data(), start);
    for (std::string name, value; RE2::FindAndConsume(&head, "\n([^:\r]+): ?([^\r]*)", &name, &value);)
        answer.headers[lowerCase(name)] = value;
    const std::size_t size =
        answer.headers.contains("content-length") ? std::stoul(answer.headers["content-length"]) : 0;
    while (buffer_.size() < start + size && fill()) continue;
    answer.body = buffer_.substr(start, size);
    buffer_.erase(0, start + size);
    return answer;
}

std::string httpRequest(const std::string& line, const std::string& body, const std::string& headers) {
    return fmt::format("{} HTTP/1.1\r\n{}{}Content-Length: {}\r\n\r\n{}", line,
                       contains(headers, "Host:") ? "" : "Host: localhost\r\n", headers, body.size(), body);
}

std::string jsonRequest(const std::string& target, const Json& body, const std::string& headers) {
    return httpRequest("POST " + target, body.dump(), "Content-Type: application/json\r\n" + headers);
}

}  // namespace dragoman::testing
