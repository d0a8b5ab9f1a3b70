#include "engine/documents/filters/messages/plural_forms.h"

#include <fmt/core.h>
#include <re2/re2.h>

#include "engine/documents/markup/tag.h"
#include "engine/language/languages.h"
#include "engine/text/replacing.h"

namespace dragoman {
namespace {

constexpr int maxForms = 10;

}  // namespace

std::optional<PluralForms> PluralForms::of(const std::string& language) {
    static const std::vector<std::pair<std::string_view, PluralForms>> known{
        {"fr pt-BR hi bn fa am hy ln oc pa tl", {2, "(n > 1)"}},
        {"af az bg ca da de el en eo es et eu fi fo fy gl gu he hu it ka kk kn lb ml mn mr nb ne nl nn pt so "
         "sq sv sw ta te tr ur uz",
         {}},
        {"id ja km ko lo ms my th vi zh", {1, "0"}},
        {"be bs hr ru sr uk",
         {3, "(n%10==1 && n%100!=11 ? 0 : n%10>=2 && n%10<=4 && (n%100<10 || n%100>=20) ? 1 : 2)"}},
        {"cs sk", {3, "(n==1 ? 0 : n>=2 && n<=4 ? 1 : 2)"}},
        {"pl", {3, "(n==1 ? 0 : n%10>=2 && n%10<=4 && (n%100<10 || n%100>=20) ? 1 : 2)"}},
        {"ro", {3, "(n==1 ? 0 : n==0 || (n%100>0 && n%100<20) ? 1 : 2)"}},
        {"lt", {3, "(n%10==1 && n%100!=11 ? 0 : n%10>=2 && (n%100<10 || n%100>=20) ? 1 : 2)"}},
        {"lv", {3, "(n%10==1 && n%100!=11 ? 0 : n!=0 ? 1 : 2)"}},
        {"is mk", {2, "(n%10!=1 || n%100==11)"}},
        {"sl", {4, "(n%100==1 ? 0 : n%100==2 ? 1 : n%100==3 || n%100==4 ? 2 : 3)"}},
        {"ga", {5, "(n==1 ? 0 : n==2 ? 1 : n>=3 && n<=6 ? 2 : n>=7 && n<=10 ? 3 : 4)"}},
        {"ar", {6, "(n==0 ? 0 : n==1 ? 1 : n==2 ? 2 : n%100>=3 && n%100<=10 ? 3 : n%100>=11 ? 4 : 5)"}}};
    for (const std::string& code : {language, baseLanguage(language)})
        for (const auto& [languages, forms] : known)
            if (isAmong(code, languages)) return forms;
    return {};
}

std::optional<PluralForms> PluralForms::read(const std::string& header) {
    static const RE2 pattern(R"(nplurals\s*=\s*(\d+)\s*;\s*plural\s*=\s*([^;]+))");
    PluralForms forms;
    if (!RE2::PartialMatch(header, pattern, &forms.count, &forms.rule) || forms.count < 1 ||
        forms.count > maxForms)
        return {};
    return forms;
}

std::string PluralForms::header() const {
    return fmt::format("nplurals={}; plural={};", count, rule);
}

int PluralForms::singular() const {
    return count == 1 ? -1 : contains(replaced(rule, " ", ""), "n==1?1") ? 1 : 0;
}

bool PluralForms::singularShowsNumber() const {
    const std::string tight = replaced(rule, " ", "");
    return contains(tight, "%10==1") || contains(tight, "%10!=1") || contains(tight, "%100==1?");
}

}  // namespace dragoman
