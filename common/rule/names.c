// The names by which people know rules.
#include "rule/names.h"

#include "base/memory.h"

#include <stdbool.h>
#include <string.h>

static const struct {
    const char *name;
    const char *notation;
} NAMES[] = {
    {"life", "b3/s23"},
    {"conway", "b3/s23"},
    {"conways", "b3/s23"},
    {"conwaylife", "b3/s23"},
    {"conwayslife", "b3/s23"},
    {"gameoflife", "b3/s23"},
    {"conwaysgameoflife", "b3/s23"},
    {"2x2", "b36/s125"},
    {"34life", "b34/s34"},
    {"amoeba", "b357/s1358"},
    {"anneal", "b4678/s35678"},
    {"assimilation", "b345/s4567"},
    {"coagulations", "b378/s235678"},
    {"coral", "b3/s45678"},
    {"dayandnight", "b3678/s34678"},
    {"daynight", "b3678/s34678"},
    {"diamoeba", "b35678/s5678"},
    {"dotlife", "b3/s023"},
    {"drylife", "b37/s23"},
    {"eightlife", "b3/s238"},
    {"flock", "b3/s12"},
    {"fredkin", "b1357/s02468"},
    {"gnarl", "b1/s1"},
    {"highlife", "b36/s23"},
    {"honeylife", "b38/s238"},
    {"justfriends", "b2-a/s12"},
    {"lifewithoutdeath", "b3/s012345678"},
    {"livefreeordie", "b2/s0"},
    {"longlife", "b345/s5"},
    {"maze", "b3/s12345"},
    {"mazectric", "b3/s1234"},
    {"morley", "b368/s245"},
    {"move", "b368/s245"},
    {"pedestrianlife", "b38/s23"},
    {"persianrug", "b234/s"},
    {"pseudolife", "b357/s238"},
    {"replicator", "b1357/s1357"},
    {"seeds", "b2/s"},
    {"serviettes", "b234/s"},
    {"stains", "b3678/s235678"},
    {"tlife", "b3/s2-i34q"},
    {"vote", "b5678/s45678"},
    {"walledcities", "b45678/s2345"},
    {"antilife", "b0123478/s01234678"},
    {"banners", "2367/3457/5"},
    {"bloomerang", "234/34678/24"},
    {"briansbrain", "/2/3"},
    {"burst", "0235678/3468/9"},
    {"caterpillars", "124567/378/4"},
    {"cooties", "23/2/8"},
    {"ebbandflow", "012478/36/18"},
    {"ebbflow", "012478/36/18"},
    {"fireworks", "2/13/21"},
    {"frogs", "12/34/3"},
    {"lava", "12345/45678/8"},
    {"lines", "012345/458/3"},
    {"starwars", "345/2/4"},
    {"sticks", "3456/2/6"},
    {"transers", "345/26/5"},
    {"xtasy", "1456/2356/16"},
};

// The length of the mark that joins two words here, as in "day&night" or "conway's", or 0.
static size_t joiner_length(const char *at) {
    static const char *const joiners[] = {"-", "_", "&", "/", "'", "\u2019"};
    for (size_t i = 0; i < ARRAY_LENGTH(joiners); i++)
        if (strncmp(at, joiners[i], strlen(joiners[i])) == 0)
            return strlen(joiners[i]);
    return 0;
}

static bool matches(const char *typed, const char *name) {
    while (*name && *typed == *name) {
        typed++;
        if (*++name)
            typed += joiner_length(typed);
    }
    return !*name && !*typed;
}

const char *rule_find_name(const char *name) {
    for (size_t i = 0; i < ARRAY_LENGTH(NAMES); i++)
        if (matches(name, NAMES[i].name))
            return NAMES[i].notation;
    return NULL;
}
