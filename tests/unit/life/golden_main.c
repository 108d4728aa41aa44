// Plays the golden games without cmocka, for a build that is made for another processor.
#include "unit/life/golden.h"

int main(void) {
    return golden_games_match(&(WorldConfig){.engine = ENGINE_HASH}) &&
                   golden_games_match(&(WorldConfig){.threads = 1}) &&
                   golden_games_match(&(WorldConfig){.threads = 3})
               ? 0
               : 1;
}
