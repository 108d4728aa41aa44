// Recognises scripts. Only whole statements count, so prose and comments may mention code.
#include "pattern/script.h"

#include <ctype.h>

static const char *const PYTHON_MODULES[] = {"golly", "glife", "lifelib", NULL};
static const char *const CELL_CALLS[] = {"parse", "putcells", "setcell", "setclipstr", NULL};
static const char *const CELL_COMMANDS[] = {"PASTE", "RANDOMIZE", "KILLGLIDERS", NULL};

static bool is_among(Span word, const char *const *names) {
    for (; *names; names++)
        if (span_length(word) == strlen(*names) && memcmp(word.at, *names, strlen(*names)) == 0)
            return true;
    return false;
}

// Takes an identifier, which may be empty, and the spaces after it.
static Span take_name(Span *line) {
    Span name = {line->at, line->at};
    while (name.end < line->end && (isalnum((unsigned char)*name.end) || *name.end == '_'))
        name.end++;
    line->at = name.end;
    span_skip(line, " ");
    return name;
}

// "from glife.text import *", or "import os, golly as g".
static bool is_python_import(Span line) {
    if (span_take_prefix(&line, "from ")) {
        bool is_ours = is_among(take_name(&line), PYTHON_MODULES);
        while (span_take_prefix(&line, "."))
            take_name(&line);
        return is_ours && span_starts_with(line, "import");
    }
    if (!span_take_prefix(&line, "import "))
        return false;
    bool is_ours = false;
    do {
        is_ours |= is_among(take_name(&line), PYTHON_MODULES);
        while (span_take_prefix(&line, ".") || span_take_prefix(&line, "as "))
            take_name(&line);
    } while (span_take_prefix(&line, ","));
    return is_ours && (span_is_empty(line) || is_one_of(*line.at, "#;"));
}

// What follows "local name =" or "name =", or else the whole line.
static Span skip_assignment(Span line) {
    Span value = line;
    span_take_prefix(&value, "local ");
    take_name(&value);
    return span_take_prefix(&value, "=") ? value : line;
}

// "golly()" assigned to a name, or "require 'gplus'".
static bool is_lua_import(Span line) {
    Span value = skip_assignment(line);
    if (value.at > line.at && span_take_prefix(&value, "golly"))
        return span_starts_with(value, "()");
    if (!span_take_prefix(&value, "require"))
        return false;
    span_skip(&value, "( ");
    return span_starts_with(value, "\"gplus") || span_starts_with(value, "'gplus");
}

// A call that makes cells, as in an excerpt that lacks its imports.
static bool is_cell_call(Span line) {
    Span call = skip_assignment(line);
    return (span_take_prefix(&call, "g.") || span_take_prefix(&call, "golly.")) &&
           is_among(take_name(&call), CELL_CALLS) && *call.at == '(' &&
           is_one_of(line.end[-1], "()[\"',\\");
}

const char *script_kind(Span line) {
    if (!isalpha((unsigned char)*line.at))
        return NULL;
    if (is_python_import(line))
        return "Golly Python scripts";
    if (is_lua_import(line))
        return "Golly Lua scripts";
    return is_cell_call(line) ? "Golly Lua and Python scripts" : NULL;
}

bool script_opens_quote(Span line) {
    if (!span_has_any(line, "[\"'"))
        return false;
    Span value = skip_assignment(line);
    return span_starts_with(line, "--[[") || span_starts_with(value, "\"\"\"") ||
           span_starts_with(value, "'''") || (value.at > line.at && span_starts_with(value, "[["));
}

// Takes the next word of a viewer script. A quoted string comes out as an empty word.
static bool take_viewer_word(Span *script, Span *word) {
    span_skip(script, " \n");
    if (span_is_empty(*script))
        return false;
    if (span_take_prefix(script, "\"")) {
        span_take_until(script, '"', word);
        *word = (Span){script->at, script->at};
        return true;
    }
    *word = (Span){script->at, script->at + strcspn(script->at, " \n")};
    script->at = word->end < script->end ? word->end : script->end;
    return true;
}

bool script_find_cell_command(Span text, Span *command) {
    for (Span before; span_take_until(&text, '[', &before);) {
        if (!span_take_prefix(&text, "["))
            continue;
        while (take_viewer_word(&text, command) && !span_starts_with(*command, "]]"))
            if (is_among(*command, CELL_COMMANDS))
                return true;
    }
    return false;
}
