#include <fmt/core.h>

#include "engine/documents/filters/filters.h"
#include "engine/documents/filters/messages/catalogue_notices.h"
#include "engine/documents/filters/messages/gettext_file.h"
#include "engine/documents/filters/messages/message.h"
#include "engine/documents/filters/messages/plural_forms.h"
#include "engine/text/replacing.h"
#include "engine/text/unicode.h"

namespace dragoman {
namespace {

/// The value's place in the text of a header.
std::optional<TextSpan> valueIn(std::string_view header, const std::string& name) {
    for (const TextSpan& line : splitLines(header))
        if (line.in(header).starts_with(name + ":")) return TextSpan{line.begin + name.size() + 1, line.end};
    return {};
}

std::string valueOf(std::string_view header, const std::string& name) {
    return std::string(trimmed(valueIn(header, name).value_or(TextSpan{}).in(header)));
}

void setValue(std::string& header, const std::string& name, const std::string& value) {
    if (const auto old = valueIn(header, name))
        header.replace(old->begin, old->size(), " " + value);
    else
        header +=
            fmt::format("{}{}: {}\n", header.empty() || header.ends_with('\n') ? "" : "\n", name, value);
}

/// Or one of its plural forms is.
bool isEmpty(const GettextEntry& entry) {
    return std::ranges::any_of(entry.translations,
                               [](const GettextField& each) { return each.text.empty(); });
}

class GettextFilter {
public:
    GettextFilter(std::string_view text, Pass& pass)
        : file_(text), entries_(readGettext(text)), pass_(pass) {}

    std::string run() {
        for (const GettextEntry& entry : entries_) {
            if (!entry.isHeader()) ++(isEmpty(entry) ? counts_.empty : counts_.translatedBefore);
            accessKeys_.note(entry.id.text);
        }
        if (!entries_.empty() && entries_.front().isHeader())
            followHeader(entries_.front().translations.front());
        for (const GettextEntry& entry : entries_)
            if (!entry.isHeader() && isEmpty(entry)) fill(entry);
        counts_.report(pass_);
        return file_.result();
    }

private:
    void followHeader(const GettextField& field) {
        std::string header = field.text;
        pass_.declared.to = languageMeant(valueOf(header, "Language"));
        const std::optional<PluralForms> given = PluralForms::read(valueOf(header, "Plural-Forms"));
        forms_ = given.value_or(forms_);
        if (!counts_.allowRetagging(pass_) && given) return;
        if (counts_.empty == 0) return;
        const bool isOtherLanguage = counts_.allowRetagging(pass_) &&
                                     baseLanguage(pass_.declared.to) != baseLanguage(pass_.direction.to);
        if (isOtherLanguage) setValue(header, "Language", replaced(pass_.direction.to, "-", "_"));
        const std::optional<PluralForms> own =
            PluralForms::of(isOtherLanguage ? pass_.direction.to : pass_.declared.to);
        const bool hasPlurals =
            std::ranges::any_of(entries_, [](const GettextEntry& each) { return !each.plural.span.empty(); });
        if ((given ? isOtherLanguage && counts_.translatedBefore == 0
                   : hasPlurals || valueIn(header, "Plural-Forms")) &&
            !pass_.direction.to.empty()) {
            forms_ = own.value_or(forms_);
            setValue(header, "Plural-Forms", forms_.header());
            if (!own)
                pass_.notice(fmt::format("check its Plural-Forms: those of {} are not known",
                                         languageName(pass_.direction.to)));
        }
        if (!valueIn(header, "Content-Type")) setValue(header, "Content-Type", "text/plain; charset=UTF-8");
        if (header != field.text) file_.replace(field.span, gettextField("msgstr", header));
    }

    void fill(const GettextEntry& entry) {
        const std::string flags(entry.flags.in(file_.source()));
        const auto has = [&](const std::string& format) { return contains(flags, " " + format + "-format"); };
        const Placeholders::Syntax syntax{.isPrintf = has("c") || has("python") || has("php") ||
                                                      has("perl") || has("objc") || has("javascript") ||
                                                      has("ruby"),
                                          .takesNumbers = !has("python")};
        const bool isPlural = !entry.plural.span.empty();
        const auto one = translateMessage(entry.id.text, syntax, accessKeys_, pass_);
        const auto many = isPlural ? translateMessage(entry.plural.text, syntax, accessKeys_, pass_) : one;
        if (!one || !many) {
            ++counts_.leftEmpty;
            return;
        }
        const bool usesSingular =
            !forms_.singularShowsNumber() || Placeholders(entry.id.text, syntax).areSameIn(entry.plural.text);
        std::string fields = isPlural ? "" : gettextField("msgstr", *one);
        for (int form = 0; isPlural && form < forms_.count; ++form) {
            const std::string given =
                form < std::ssize(entry.translations) ? entry.translations[form].text : "";
            const std::string& own = form == forms_.singular() && usesSingular ? *one : *many;
            fields += (form > 0 ? "\n" : "") +
                      gettextField(fmt::format("msgstr[{}]", form), given.empty() ? own : given);
        }
        file_.replace(entry.translations.front().span.with(entry.translations.back().span), fields);
        if (entry.flags.empty())
            file_.replace(entry.afterFlags, "#, fuzzy\n" + file_.current(entry.afterFlags));
        else if (!contains(flags, "fuzzy"))
            file_.replace(entry.flags, "#, fuzzy," + std::string(trimmed(flags).substr(2)));
    }

    Rewriter file_;
    std::vector<GettextEntry> entries_;
    Pass& pass_;
    MessageCounts counts_;
    PluralForms forms_;
    AccessKeys accessKeys_{true};
};

}  // namespace

std::string filterGettext(std::string_view text, Pass& pass) {
    return GettextFilter(text, pass).run();
}

}  // namespace dragoman
