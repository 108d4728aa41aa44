// Finds a rule in comments. "B36/S23" can be nothing else, but "23/3/4" may be a date and "Maze" a
// title, so those count only after a label.
#include "pattern/mention.h"

#include <string.h>

enum {
    MAX_MENTIONS_TRIED = 8
};

// Takes "rule:", "rule =", or the start of the comment that our own plaintext has.
static bool take_label(Span *text) {
    if (span_take_prefix(text, "rule"))
        return span_take_prefix(text, ":") || span_take_prefix(text, "=");
    return span_take_prefix(text, "!Generation ") && span_take_integer(text, &(int64_t){0}) &&
           span_take_prefix(text, "in ");
}

// Reads the rule that runs from `at` to one of `ends`, and leaves its text in `word`.
static bool parse_mention(const char *at, const char *ends, char word[RULE_TEXT_SIZE], Rule *rule) {
    size_t length = (size_t)number_min((int64_t)strcspn(at, ends), RULE_TEXT_SIZE - 1);
    while (length && is_one_of(at[length - 1], " .,"))
        length--;
    memcpy(word, at, length);
    word[length] = '\0';
    return rule_parse(word, rule, &(Error){0});
}

static void check_mention(Reader *reader, const char *at, bool is_labelled) {
    char word[RULE_TEXT_SIZE];
    Rule rule;
    // A name may have several words.
    bool is_rule = (is_labelled && parse_mention(at, "\n();", word, &rule)) ||
                   (parse_mention(at, " \n);", word, &rule) && strchr(word, '/'));
    if (!is_rule || rule_equal(&rule, &reader->pattern->rule))
        return;
    char assumed[RULE_TEXT_SIZE];
    rule_format(&reader->pattern->rule, assumed);
    reader_warn(reader, at, "%s is mentioned but not set as the rule, so it is %s", word, assumed);
}

void mention_check_rule(Reader *reader) {
    Span rest = reader->body;
    const char *end = rest.at;
    for (Span line; span_take_line(&rest, &line) && is_one_of(*line.at, "!#\n");)
        end = line.end;
    int tried = 0;
    for (const char *at = reader->text.at; at < end && tried < MAX_MENTIONS_TRIED; at++) {
        Span labelled = {at, end};
        bool is_labelled = take_label(&labelled);
        if (is_labelled || (is_one_of(*at, "Bb") && is_digit(at[1]))) {
            check_mention(reader, is_labelled ? labelled.at : at, is_labelled);
            tried++;
        }
    }
}
