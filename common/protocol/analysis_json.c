// The fields of `identify` and `census`.
#include "protocol/analysis_json.h"

#include "protocol/json.h"

#include <inttypes.h>

static void add_places(cJSON *object, const Places *places) {
    Buffer items = {0};
    for (size_t i = 0; i < places->listed; i++) {
        Rect place = places->bounds[i];
        buffer_printf(&items, ",[%" PRId64 ",%" PRId64 ",%" PRId64 ",%" PRId64 "]", place.x,
                      place.y, place.w, place.h);
    }
    json_add_list(object, "places", &items);
    buffer_free(&items);
}

static void spread_species(cJSON *object, const Species *species) {
    cJSON_AddStringToObject(object, "kind", object_kind_name(species->kind));
    json_add_remark(object, "name", species->name);
    json_add_remark(object, "apgcode", species->apgcode);
    json_add_remark(object, "speed", species->speed);
    if (species->kind != OBJECT_OTHER)
        json_add_integer(object, "period", species->period);
}

static void add_rows(cJSON *object, const char *name, const ObjectCensus *census, bool placed) {
    cJSON *list = cJSON_AddArrayToObject(object, name);
    for (size_t i = 0; i < census->row_count; i++) {
        const CensusRow *row = &census->rows[i];
        cJSON *item = json_append_object(list);
        spread_species(item, &row->species);
        json_add_integer(item, "count", row->places.count);
        json_add_integer(item, "population", row->species.min_population);
        json_add_remark(item, "pattern", row->pattern);
        if (placed)
            add_places(item, &row->places);
    }
    if (census->unlisted)
        json_add_integer(object, "unlisted", census->unlisted);
}

static void spread_objects(cJSON *object, const ObjectCensus *census) {
    add_rows(object, "objects", census, true);
    cJSON *unidentified = cJSON_AddObjectToObject(object, "unidentified");
    json_add_integer(unidentified, "count", census->unidentified.count);
    add_places(unidentified, &census->unidentified);
}

static void spread_fate(cJSON *object, const Identity *identity) {
    cJSON_AddStringToObject(object, "fate", fate_name(identity->fate));
    switch (identity->fate) {
    case FATE_UNKNOWN:
        json_add_remark(object, "limit", analysis_limit_name(identity->limit));
        if (identity->growth_period)
            json_add_integer(object, "growth_period", identity->growth_period);
        break;
    case FATE_DIES:
        json_add_integer(object, "at", identity->at);
        break;
    case FATE_SETTLES:
        json_add_integer(object, "at", identity->at);
        json_add_integer(object, "final_population", identity->objects.population);
        if (identity->final_period)
            json_add_integer(object, "final_period", identity->final_period);
        spread_objects(object, &identity->objects);
        break;
    case FATE_GUN:
        json_add_integer(object, "period", identity->gun_period);
        add_rows(object, "emits", &identity->objects, false);
        break;
    }
}

void json_spread_identity(cJSON *object, const Identity *identity) {
    const Species *species = &identity->species;
    spread_species(object, species);
    cJSON_AddStringToObject(object, "summary", identity->summary);
    json_add_rule(object, &identity->rule);
    json_add_integer(object, "population", identity->population);
    json_add_rect(object, "bounds", identity->bounds);
    json_add_integer(object, "generations", identity->generations);
    if (species->kind == OBJECT_OTHER) {
        spread_fate(object, identity);
        return;
    }
    json_add_integer(object, "dx", species->dx);
    json_add_integer(object, "dy", species->dy);
    json_add_integer(object, "min_population", species->min_population);
    json_add_integer(object, "max_population", species->max_population);
}

void json_spread_census(cJSON *object, const ObjectCensus *census) {
    json_add_integer(object, "generations", census->generations);
    json_add_integer(object, "population", census->population);
    cJSON_AddBoolToObject(object, "settled", census->is_settled);
    json_add_remark(object, "limit", analysis_limit_name(census->limit));
    spread_objects(object, census);
}
