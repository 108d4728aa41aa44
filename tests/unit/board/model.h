// A simple model of a board, written from the protocol: a list of everything that has happened in
// this game, which it replays from the start on the naive reference, and a copy of that list for
// each line that is set aside. It has no checkpoints, forgets
// nothing, and shares no code with the board.
#pragma once

#include "base/random.h"
#include "harness.h"

typedef struct Model Model;

// Of a board that has just been opened for the first time.
Model *model_create(void);
void model_destroy(Model *model);

// Makes the change that the command should have made, and fails the test if its reply is not the
// one due. A refusal by the disk changes nothing. Returns whether it was a change.
bool model_follow(Model *model, Harness *harness, const Command *command);
// A restart empties the undo stacks.
void model_restart(Model *model);
// Fails the test unless the board's generation, rule, boundaries and coloured cells are the
// model's.
void model_check(const Model *model, const Harness *harness);

// What a random request may refer to.
typedef struct ModelFacts {
    int64_t first_generation, generation;
    int64_t first_seq, seq;
    const char *save; // the name of one, or NULL
    int64_t wall;     // the oldest one's id, or 0
} ModelFacts;

ModelFacts model_facts(const Model *model, Random *random);

enum {
    MODEL_PLAYERS = 4
};

// Sends a request that the model understands: usually a sensible one. It is an edit, or else any
// other change or preview.
Command *model_send_random(const Model *model, Harness *harness, Random *random, bool is_edit);
// The same for one that changes the arena or the walls.
Command *model_send_boundaries(const Model *model, Harness *harness, Random *random);

// The only pattern that it pastes and loads is GLIDER.
#define MODEL_LOADED_GENERATION 1000
