#include "engine/numbers/number_format.h"
#include "engine/numbers/number_mending.h"
#include "engine/quality/checks.h"
#include "engine/text/unicode.h"
#include "tests/support/fixtures.h"

namespace dragoman::testing {
namespace {

struct NumberCase {
    const char* source;
    const char* target;
    const char* to = "de";
    const char* from = "en";
};

bool isFlagged(const NumberCase& each) {
    const SourceNumbers numbers(each.source, {each.from, each.to});
    return !checkNumbers(pairNumbers(numbers, each.target)).empty();
}

TEST(Numbers, AreEqualAcrossNotationsScriptsAndCustoms) {
    for (const NumberCase& each : std::vector<NumberCase>{{"$1.2 million", "1,2 M$", "fr"},
                                                          {"1,204.50", "1.204,5"},
                                                          {"1,204,000", "1\u202F204\u202F000", "fr"},
                                                          {"1987", "١٩٨٧", "ar"},
                                                          {"450", "४५०", "hi"},
                                                          {"450", "４５０", "ja"},
                                                          {"35,000", "3万5000", "ja"},
                                                          {"3.5 million", "350万", "zh"},
                                                          {"40,000", "40 mil", "es"},
                                                          {"£2.8bn", "2,8 mil milhões de libras", "pt"},
                                                          {"£2.8bn", "2,8 Milliarden Pfund"},
                                                          {"$5m", "5 млн долларов", "ru"},
                                                          {"2 to 3 million", "2 Millionen bis 3 Millionen"},
                                                          {"in 2019", "พ.ศ. 2562", "th"},
                                                          {"5:30 pm", "17.30 Uhr"},
                                                          {"5:30 pm", "17 h 30", "fr"},
                                                          {"12:30 AM", "12h30 da madrugada", "pt"},
                                                          {"às 20h", "at 8 p.m.", "en", "pt"},
                                                          {"200 miles", "320 km"},
                                                          {"5ft 11in", "1,80 m"},
                                                          {"68 °F", "20 °C"},
                                                          {"80 degrees", "27 °C"},
                                                          {"2 to 4 inches", "5 bis 10 cm"},
                                                          {"85 mph", "136 km por hora", "pt"},
                                                          {"30 meters (100 feet)", "30 Meter"},
                                                          {"à 17 h 30", "at 5.30pm", "en", "fr"},
                                                          {"7 heures du matin", "7 a.m.", "en", "fr"},
                                                          {"1950-53", "1950 bis 1953"},
                                                          {"45", "fünfundvierzig"},
                                                          {"the 19th century", "o século XIX", "pt"},
                                                          {"the 19th century", "le XIXe siècle", "fr"},
                                                          {"1 milhão", "a million", "en", "pt"},
                                                          {"-5 degrees", "menos 5 graus", "pt"},
                                                          {"5% to 10%", "5 bis 10 Prozent"},
                                                          {"25/12/2024", "25.12.2024"},
                                                          {"03/04/2024", "April 3, 2024", "en", "pt"}})
        EXPECT_FALSE(isFlagged(each)) << each.source << " as " << each.target;
}

TEST(Numbers, ThatHaveChangedAreFound) {
    for (const NumberCase& each : std::vector<NumberCase>{{"a mile away", "a um quilômetro", "pt"},
                                                          {"4, 8, 8, 15", "4, 8, 15"},
                                                          {"1, 2, 3, 5", "1, 2, 5"},
                                                          {"450 cars", "Autos"},
                                                          {"100 euros", "1000 Euro"},
                                                          {"1.5 kg", "15 kg"},
                                                          {"7 days", "9 Tage"},
                                                          {"1987", "١٩٧٨", "ar"},
                                                          {"63 and 95", "63", "ja"},
                                                          {"200 miles", "500 km"},
                                                          {"£40", "40 €"},
                                                          {"£40", "40 Euro"},
                                                          {"$40", "R$ 40", "pt"},
                                                          {"platform 14", "Gleis"},
                                                          {"2,125 km", "2,125 km", "en", "pt"},
                                                          {"2.5 billion", "2,5 Billionen"},
                                                          {"2.5 million", "2,5"},
                                                          {"3.5 million", "35万", "zh"},
                                                          {"three miles", "drei Kilometer"},
                                                          {"6 months", "6 Jahre"},
                                                          {"-35", "35"},
                                                          {"15%", "15"},
                                                          {"12:30 AM", "12:30 Uhr"},
                                                          {"8 pm", "8 Uhr morgens"},
                                                          {"03/04/2024", "03/04/2024"},
                                                          {"03/04/2024", "04.03.2024"},
                                                          {"03/04/2024", "am 4. März 2024"},
                                                          {"03/04/2024", "March 4, 2024", "en", "pt"}})
        EXPECT_TRUE(isFlagged(each)) << each.source << " as " << each.target;
}

/// As if a model had given that answer, with each of its numbers drawn from the source's number of that rank.
std::string mended(const NumberCase& each, const NumberStyle& style = {}) {
    const SourceNumbers numbers(each.source, {each.from, each.to}, style);
    MappedText text;
    text.append(each.target, {});
    const std::vector<Amount> written = readAmounts(each.target, {each.to});
    for (std::size_t i = 0; i < written.size() && !numbers.amounts.empty(); ++i)
        text.replace(written[i].span, written[i].span.in(each.target),
                     numbers.amounts.at(std::min(i, numbers.amounts.size() - 1)).span);
    const bool isSound = checkNumbers(mendNumbers(numbers, text, true).pairs).empty();
    return text.text() + (isSound ? "" : " (flagged)");
}

TEST(Numbers, AreMendedToTheirValueInTheTargetsNotation) {
    for (const auto& [each, right] : std::vector<std::pair<NumberCase, const char*>>{
             {{"$1,250.50", "$1.250.50", "pt"}, "$1.250,50"},
             {{"2,125 km", "2,125 km", "en", "pt"}, "2.125 km"},
             {{"2,125 km ou 2.125 km", "2,125 km or 2.125 km", "en", "pt"}, "2.125 km or 2,125 km"},
             {{"Take 2.5 mg.", "Tome 2, 5 mg.", "pt"}, "Tome 2,5 mg."},
             {{"It is .5 mm.", "Es ist .5 mm."}, "Es ist 0,5 mm."},
             {{"1,25,000 rupees", "1,25,000 Rupien"}, "125.000 Rupien"},
             {{"12,500.75", "12,500.75", "fr"}, "12\u202F500,75"},
             {{"It is 1.5e10.", "Es ist 1.5e10."}, "Es ist 1,5e10."},
             {{"$-35", "US $ 35", "pt"}, "US $ -35"},
             {{"Loss: (1,250.50)", "Verlust: 1.250,50"}, "Verlust: (1.250,50)"},
             {{"up 15%", "plus 15"}, "plus 15%"},
             {{"£2.8bn", "£28bn", "pt"}, "£2,8bn"},
             {{"820,000 people", "880 mil pessoas", "pt"}, "820.000 pessoas"},
             {{"2.5 billion years", "2,5 Billionen Jahre"}, "2,5 Milliarden Jahre"},
             {{"3 miles away", "a 3 km", "pt"}, "a 3 milhas"},
             {{"8 pounds", "8 quilos", "pt"}, "8 libras"},
             {{"three miles", "drei Kilometer"}, "drei Meilen"},
             {{"two miles", "dois quilômetros", "pt"}, "dois quilômetros (flagged)"},
             {{"€1.234,50 and €1.500", "€1.234,50 und €1.500"}, "€1.234,50 und €1.500"},
             {{"1,200-1,500 seats", "1,200-1,500 Sitze"}, "1.200-1.500 Sitze"},
             {{"from 2.5 to 3.1", "von 2.5 auf 3.1"}, "von 2,5 auf 3,1"},
             {{"£500", "500 euros", "pt"}, "500 libras esterlinas"},
             {{"$500", "R$ 500", "pt"}, "$ 500"},
             {{"at 12:30 AM", "às 12:30", "pt"}, "às 0:30"},
             {{"at 5 pm", "um 5 Uhr"}, "um 17 Uhr"},
             {{"às 20:00", "at 8:00", "en", "pt"}, "at 8:00 PM"},
             {{"em 03/04/2024", "on 03/04/2024", "en", "pt"}, "on April 3, 2024"},
             {{"on 03/04/2024", "am 04.03.2024"}, "am 03/04/2024 (flagged)"},
             {{"a high of 80", "bis zu 27 °C"}, "bis zu 27 °C (flagged)"},
             {{"450 cars", "Autos"}, "Autos (flagged)"}})
        EXPECT_EQ(mended(each), right) << each.source;
}

TEST(Numbers, NeverLoseOrDoubleAScaleWordInMending) {
    for (const auto& [each, right] : std::vector<std::pair<NumberCase, const char*>>{
             {{"20 milho\u0303es de pessoas", "20 million people", "en", "pt"}, "20 million people"},
             {{"20 milhoes de pessoas", "20 million people", "en", "pt"}, "20 million people"},
             {{"tre\u0302s dias", "3 days", "en", "pt"}, "3 days"},
             {{"5 crore users", "5 usuários de crore", "pt"}, "5 usuários de crore (flagged)"},
             {{"5 million users", "5 Nutzer Millionen"}, "5 Nutzer Millionen (flagged)"},
             {{"5 million users", "5 Nutzer"}, "5 Millionen Nutzer"},
             {{"It was 20.", "Foram 20 mil.", "pt"}, "Foram 20."}})
        EXPECT_EQ(mended(each), right) << each.source;

    const SourceNumbers slang("He owes 20 grand.", {"en", "pt"});
    MappedText text;
    text.append("Ele deve ", {0, 7});
    text.append("20", {8, 10});
    text.append(" mil.", {11, 16});
    EXPECT_EQ(checkNumbers(mendNumbers(slang, text, true).pairs).size(), 1);
    EXPECT_EQ(text.text(), "Ele deve 20 mil.");
}

TEST(Numbers, ThatAreNamesAreCopied) {
    for (const auto& [each, right] : std::vector<std::pair<NumberCase, const char*>>{
             {{"See section 3.2.", "Siehe Abschnitt 3,2."}, "Siehe Abschnitt 3.2."},
             {{"versions 3.10 and 3.11", "Versionen 3,10 und 3,11"}, "Versionen 3.10 und 3.11"},
             {{"Use Python 3.11 now", "Nutze Python 3,11"}, "Nutze Python 3.11"},
             {{"CPF 529.982.247-25", "CPF 529.982.247-25", "en", "pt"}, "CPF 529.982.247-25"},
             {{"sob 12.345.678/0001-90", "as 12,345,678/0001-90", "en", "pt"}, "as 12.345.678/0001-90"},
             {{"o pedido nº 1.234.567", "order no. 1,234,567", "en", "pt"}, "order no. 1.234.567"},
             {{"Your PIN is 12.34", "Ihre PIN ist 12,34"}, "Ihre PIN ist 12.34"},
             {{"it rose 4.50%", "es stieg um 4,5 %"}, "es stieg um 4,50 %"},
             {{"in room 2.14", "in Raum 2,14"}, "in Raum 2.14"},
             {{"use ICD-9 250.00", "mit ICD-9 250.00"}, "mit ICD-9 250.00"},
             {{"we leave at 18.45", "wir gehen um 18.45"}, "wir gehen um 18.45"},
             {{"fixed in 3.11", "behoben in 3.11"}, "behoben in 3.11"},
             {{"near 40.7128, -74.0060", "bei 40.7128, -74.0060"}, "bei 40.7128, -74.0060"},
             {{"4.1 Results", "4,1 Ergebnisse"}, "4.1 Ergebnisse"},
             {{"in 2019 at 1600 Main Street", "2.019 in der Main Street 1.600"},
              "2019 in der Main Street 1600"},
             {{"host 192.168.100.200", "Host 192.168.100.200"}, "Host 192.168.100.200"},
             {{"a seção 2.5", "section 2.5", "fr", "pt"}, "section 2.5"}})
        EXPECT_EQ(mended(each), right) << each.source;
}

NumberStyle styleOf(const std::vector<std::string_view>& sentences) {
    return NumberStyle::of(sentences, "en");
}

TEST(Numbers, AreReadByTheConventionThatATextPlainlyUses) {
    const NumberStyle european = styleOf({"It costs 1.250,50 euros.", "It weighs 2,125 kg."});
    EXPECT_EQ(mended({"2,125 kg", "2,125 kg"}, european), "2,125 kg");
    EXPECT_EQ(mended({"2,125 kg", "2,125 kg"}), "2.125 kg");
    EXPECT_EQ(styleOf({"It costs 1.250,50 euros, or $1,390.10."}), NumberStyle());
    EXPECT_EQ(mended({"on 03/04/2024", "am 03/04/2024"}, styleOf({"Due 25/12/2024."})), "am 03/04/2024");
    EXPECT_EQ(mended({"on 03/04/2024", "am 03/04/2024"}, styleOf({"Due 12/25/2024."})), "am 4. März 2024");
    EXPECT_EQ(mended({"2.3", "2.3"}, styleOf({"1.1 Aims", "1.2 Scope"})), "2.3");
    EXPECT_EQ(mended({"2.3", "2.3"}, styleOf({"Version", "Date"})), "2.3");
    EXPECT_EQ(mended({"2.3", "2.3"}), "2,3");
}

TEST(Numbers, ThatAreCopiedBetweenAnyTwoLanguagesKeepTheirValue) {
    std::mt19937 random(3);
    const std::array languages{"en", "de", "fr", "pt", "es", "ru", "hi", "ja", "ar", "de-CH", "sv", "tr"};
    for (int round = 0; round < 600; ++round) {
        const Numeral numeral{std::to_string(random() % 10'000'000 >> random() % 24),
                              std::to_string(1000 + random() % 1000).substr(1, random() % 4),
                              random() % 2 == 0};
        const char* from = languages.at(random() % languages.size());
        const char* to = languages.at(random() % languages.size());
        const std::string source = "= " + NumberFormat::of(from).write(numeral) + " kg";
        ASSERT_EQ(mended({source.c_str(), source.c_str(), to, from}),
                  "= " + NumberFormat::of(to).write(numeral) + " kg")
            << source << " from " << from << " into " << to;
    }
}

TEST(Numbers, AreReadAndMendedInAnyTextWithoutHarm) {
    std::mt19937 random(4);
    const std::vector<std::string> atoms{"1",  "12", "000",   "2024",  "99999999999999999999",
                                         ".",  ",",  " ",     " ",     ":",
                                         "/",  "-",  "h",     "$",     "€",
                                         "%",  "(",  ")",     "pm",    "mil",
                                         "万", "km", "miles", "three", "٣",
                                         "e",  "bn", "US",    "Uhr"};
    const auto made = [&] {
        std::string text;
        for (auto left = 1 + random() % 9; left > 0; --left) text += atoms[random() % atoms.size()];
        return text;
    };
    for (int round = 0; round < 20'000; ++round) {
        const std::string source = made();
        const SourceNumbers numbers(
            source, round % 2 == 0 ? Direction{"en", "de"} : Direction{"pt", round % 4 == 1 ? "en" : "zh"});
        MappedText text;
        text.append(round % 3 == 0 ? source : made(), {0, source.size()});
        const std::string before = text.text();
        for (const FlagSpan& span : checkNumbers(mendNumbers(numbers, text, true).pairs))
            ASSERT_TRUE(span.source.end <= source.size() && span.target.end <= text.size())
                << source << " as " << before;
        ASSERT_TRUE(isUtf8(text.text())) << source << " as " << before;
    }
}

}  // namespace
}  // namespace dragoman::testing
