#pragma once

#include "engine/sentence/lexicon.h"

namespace dragoman {

/// Whether a segment is a few words with capitals and nothing else, as a name, a code or a heading is.
bool hasShapeOfName(std::string_view segment);

/// Whether the vocabulary has the word more often with a capital than without.
bool isUsuallyCapitalized(std::string_view word, const Lexicon& lexicon, double margin = 0);

/// Whether a segment of that shape has a word that is plainly a name. Languages have names in each language.
bool couldBeName(std::string_view segment, const Lexicon& lexicon);

/// Whether a text has the words of a name as they are and in a row, whatever it puts between them.
bool holdsName(std::string_view text, std::string_view name);

/// Whether a word got the same translation in lower case as with its capital, as "Hello" does.
bool isOrdinaryWord(std::string_view lowerCaseWord, std::string_view itsAnswer,
                    std::string_view answerWithCapital);

/// Whether an answer has ordinary words in lower case, as the name of a dish gets.
bool looksTranslated(std::string_view answer);

}  // namespace dragoman
