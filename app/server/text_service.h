#pragma once

#include <atomic>

#include "app/server/model_host.h"

namespace dragoman::server {

inline constexpr std::size_t maxTexts = 10'000;

struct TextRequest {
    std::vector<std::string> texts;
    Direction direction;  // canonical. With a blank source, each text's is detected
    bool isHtml = false;
    int alternatives = 0;
    std::string model;
};

struct Guess {
    std::string language;
    /// 0.9 if the text leaves no doubt, 0.5 if it is a guess, and 0 if it gives no clue.
    double confidence = 0;
};

struct TextAnswer {
    struct Flagged {
        std::string source;
        SharedTranslation translation;
    };

    std::string text;
    std::vector<std::string> alternatives;
    std::vector<Flagged> flagged;
    Guess source;
    std::string model;  // blank if the two languages are the same

    /// Our own fields, which both dialects add.
    Record flagNames() const;
    Record flaggedSentences() const;
};

struct TextAnswers {
    std::vector<TextAnswer> texts;
    double engineSeconds = 0;
};

/// What the dialects have in common. Its errors are Refusals or NoRoute, unless the server is at fault.
class TextService {
public:
    TextService(ModelHost& host, int maxRequests) : host_(host), maxRequests_(maxRequests) {}

    /// A place in the queue, for as long as it is kept.
    std::shared_ptr<void> admit();

    /// Throws if the texts are surely in a language that cannot be translated into the target.
    TextAnswers translate(const TextRequest& request, const std::stop_token& stop);
    Guess detect(std::string_view text) const;

    /// Each served language, with those that it can be translated into.
    std::vector<std::pair<std::string, std::vector<std::string>>> languages() const;

private:
    TextAnswers translateTogether(const TextRequest& request, const std::stop_token& stop);
    std::vector<Guess> sourcesOf(const TextRequest& request, const std::stop_token& stop) const;

    ModelHost& host_;
    int maxRequests_;
    std::atomic<int> requests_ = 0;
};

/// The canonical code of what a client sent as `field`.
std::string languageIn(const std::string& field, const std::string& given);
/// Ours, as clients know it.
std::string publicCode(const std::string& language);
/// Throws unless there are few enough, and all are UTF-8.
void requireTexts(const std::vector<std::string>& texts);

}  // namespace dragoman::server
