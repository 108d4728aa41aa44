// Plays the golden games without cmocka, for a build that is made for another processor.
#include "unit/life/golden.h"

int main(void) {
    return golden_games_match("portable", 1) && golden_games_match("portable", 3) ? 0 : 1;
}
