// Calls every function, well and badly. `.ci/checks/test_capi.py` runs it, and is the admin that it prints to.
//
//     tour HOST:PORT IDENTITY-FILE SILENT-HOST:PORT MAP-FOLDER
#define _POSIX_C_SOURCE 200809L

#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "lambeer.h"

#define INIT(record) (memset(&(record), 0, sizeof(record)), (record).size = sizeof(record))
#define OK(call) assert((call) == LAMBEER_OK)
#define BAD(call, word) assert((call) == LAMBEER_ERROR_ARGUMENT && strstr(lambeer_error(), word))
#define UNTIL(condition) for (time_t end = time(NULL) + 25; !(condition); poll_once()) assert(time(NULL) < end)
#define AWAIT(wanted, text) UNTIL(heard(LAMBEER_EVENT_##wanted, text))

static LambeerClient *client;
static LambeerStatus status;
static LambeerEvent event;
static LambeerEntity entity;
static LambeerItem item;
static LambeerBytes bytes;
static LambeerPlayer player;
static uint32_t found_at;

static void poll_once(void) {
    const struct timespec pause = {0, 5000000};
    nanosleep(&pause, NULL);
    OK(lambeer_poll(client, &status));
    if (status.state == LAMBEER_STATE_PLAYING) OK(lambeer_player(client, &player));
}

static int heard(uint32_t type, const char *name) {
    while (lambeer_next_event(client, &event) == LAMBEER_OK) {
        if (event.type == type && (!name || !strcmp(event.name, name))) return 1;
    }
    return 0;
}

static int sees(const char *name) {
    for (found_at = 0; lambeer_entity(client, found_at, &entity) == LAMBEER_OK; found_at++) {
        if (!strcmp(entity.name, name)) return 1;
    }
    return 0;
}

static int carries(const char *id) {
    LambeerItemKind kind;
    INIT(kind);
    for (found_at = 0; lambeer_item(client, found_at, &item) == LAMBEER_OK; found_at++) {
        OK(lambeer_item_kind(client, item.kind, &kind));
        if (!strcmp(kind.id, id)) return 1;
    }
    return 0;
}

static void bad_options(LambeerOptions options) {
    BAD(lambeer_connect(NULL, &client), "options");
    BAD(lambeer_connect(&options, NULL), "client");
    options.fingerprint = "abc";
    BAD(lambeer_connect(&options, &client), "fingerprint");
    options.fingerprint = NULL, options.certified_host = "localhost";
    BAD(lambeer_connect(&options, &client), "certified_host");
    options.name = "\xff", options.certified_host = NULL;
    BAD(lambeer_connect(&options, &client), "UTF-8");
    options.server = NULL;
    BAD(lambeer_connect(&options, &client), "server");
    options.size = 0;
    BAD(lambeer_connect(&options, &client), "size");
    assert(!client);
    BAD(lambeer_jump(NULL), "client");
    BAD(lambeer_poll(NULL, &status), "client");
    lambeer_free(NULL);
}

// Giving up must not wait for the 10 s time-out, nor report it.
static void giving_up(LambeerOptions options, const char *silent) {
    options.server = silent;
    // To a program built for the first release, what follows the password is not part of the struct.
    options.size = offsetof(LambeerOptions, map_folder), options.certified_host = "\xff";
    OK(lambeer_connect(&options, &client));
    poll_once();
    assert(status.state == LAMBEER_STATE_CONNECTING);
    assert(lambeer_jump(client) == LAMBEER_ERROR_NOT_PLAYING);
    assert(lambeer_player(client, &player) == LAMBEER_ERROR_NOT_PLAYING);
    time_t began = time(NULL);
    OK(lambeer_leave(client));
    OK(lambeer_leave(client));
    UNTIL(status.state == LAMBEER_STATE_CLOSED);
    assert(status.error == LAMBEER_OK && time(NULL) - began < 9);
    lambeer_free(client);
}

static void bad_arguments(void) {
    LambeerInput input;
    BAD(lambeer_set_input(client, NULL), "input");
#define BAD_INPUT(field, value) INIT(input), input.field = value; BAD(lambeer_set_input(client, &input), #field)
    BAD_INPUT(forward, NAN);
    BAD_INPUT(right, INFINITY);
    BAD_INPUT(yaw, NAN);
    BAD_INPUT(pitch, -INFINITY);
    BAD_INPUT(gait, 3);
    BAD_INPUT(stance, 256);
    BAD_INPUT(aim, UINT32_MAX);
    BAD_INPUT(buttons, 8);
    BAD_INPUT(size, 4);
    BAD(lambeer_attack(client, 2, 0), "hand");
    BAD(lambeer_attack(client, 0, 5), "strike");
    BAD(lambeer_handle(client, 1, 12, 0), "work");
    BAD(lambeer_move_item(client, 1, 1, 7, 0), "place");
    BAD(lambeer_move_item(client, 1, 1, LAMBEER_PLACE_SLOT, 1ull << 32), "target");
    BAD(lambeer_set_appearance(client, 2, 0, 0, 0), "female");
    BAD(lambeer_plan_travel(client, NAN, 0), "`x`");
    BAD(lambeer_pick_activity_to(client, "travel", 0, NAN), "`z`");
    BAD(lambeer_inspect_grid(client, "water", 0, 0, 65), "side");
    BAD(lambeer_say(client, NULL), "text");
    BAD(lambeer_send(client, "chat.say/1", NULL, 8), "archive");
    BAD(lambeer_send(client, "chat.say/1", (const uint8_t *)"", SIZE_MAX), "length");
    BAD(lambeer_player(client, NULL), "out");
    BAD(lambeer_watch(client, 4), "scope");
    BAD(lambeer_invoke(client, LAMBEER_SUBJECT_WORLD, 0, "sleep"), "subject");
    BAD(lambeer_invoke(client, LAMBEER_SUBJECT_PLAYER, 0, NULL), "verb");
    BAD(lambeer_find_entity(client, 2, 1, &entity), "category");
    BAD(lambeer_last_action(client, NULL), "out");
    LambeerHit hit = {.size = sizeof hit};
    BAD(lambeer_cast_ray(client, NULL, player.position, 1, &hit), "origin");
    BAD(lambeer_cast_ray(client, player.position, (float[3]){0}, 1, &hit), "direction");
    BAD(lambeer_cast_ray(client, player.position, (float[3]){1, 0, 0}, NAN, &hit), "range_m");
    BAD(lambeer_cast_ray(client, player.position, (float[3]){1, 0, 0}, -1, &hit), "range_m");
    BAD(lambeer_next_event(client, NULL), "out");
    assert(lambeer_send(client, "no.such/1", NULL, 0) == LAMBEER_ERROR_UNSUPPORTED);
    assert(lambeer_item_kind(client, 1 << 16, &(LambeerItemKind){.size = sizeof(LambeerItemKind)}) == LAMBEER_END);
}

static void structs_of_other_versions(void) {
    struct { LambeerInput known; uint32_t later; } input = {{.size = sizeof input}, 1};
    BAD(lambeer_set_input(client, &input.known), "does not know");
    input.later = 0;
    OK(lambeer_set_input(client, &input.known));
    struct { LambeerPlayer known; uint64_t later; } out = {{.size = sizeof out}, 1};
    OK(lambeer_player(client, &out.known));
    assert(out.known.size == sizeof out && out.known.id == player.id && out.later == 0);

    // A program built for the first release has a shorter struct, and nothing may be written past its end.
    LambeerWorld older = {.size = offsetof(LambeerWorld, flags), .flags = 99};
    OK(lambeer_world(client, &older));
    assert(older.flags == 99);
}

static void the_world(void) {
    LambeerMap map;
    LambeerSolid solid;
    INIT(map), INIT(solid);
    OK(lambeer_map(client, &map));
    OK(lambeer_solid(client, map.solid_count - 1, &solid));
    assert(solid.half_size[1] > 0 && lambeer_solid(client, map.solid_count, &solid) == LAMBEER_END);
    UNTIL(!(player.flags & LAMBEER_BODY_AIRBORNE));
    float across = player.position[0] / map.width_m + 0.5f, down = player.position[2] / map.width_m + 0.5f;
    uint16_t sample = map.samples[lroundf(down * (map.side - 1)) * map.side + lroundf(across * (map.side - 1))];
    assert(fabsf(map.lowest_m + sample * map.step_m - player.position[1]) < 2);
    AWAIT(KNOWLEDGE, NULL);
    OK(lambeer_knowledge(client, 0, &bytes));
    uint32_t side = bytes.length;
    UNTIL(lambeer_knowledge(client, down * side, &bytes) == LAMBEER_OK && bytes.data[(int)(across * side)]);
    assert(lambeer_knowledge(client, side, &bytes) == LAMBEER_END);

    UNTIL(sees("Bob") && fabsf(entity.position[0] - player.position[0] - 3) < 0.5f);
    assert(entity.category == LAMBEER_ENTITY_ACTOR && entity.outfit[LAMBEER_SLOT_RIGHT_HAND] == LAMBEER_NONE);
    OK(lambeer_entity_state(client, found_at, "core.profile/1", &bytes));
    assert(bytes.length == 8 && !memcmp(bytes.data, "Bob\xff", 4));
    assert(lambeer_entity_state(client, found_at, "crafting.lit/1", &bytes) == LAMBEER_END);
}

// Bob is the entity that was last seen.
static void what_an_engine_needs(void) {
    LambeerMap map = {.size = sizeof map};
    LambeerSolid solid = {.size = sizeof solid};
    LambeerZone zone = {.size = sizeof zone};
    OK(lambeer_map(client, &map));
    OK(lambeer_solid(client, 0, &solid));
    assert(map.has_sea && map.sea_level_m == 0 && *solid.material);
    for (uint32_t index = 0; !zone.kind || strcmp(zone.kind, "snow"); index++) OK(lambeer_zone(client, index, &zone));
    assert(!strcmp(zone.label, "Snow") && zone.colour == 0xffbac6d0 && zone.radius_m > 0);

    uint64_t bob = entity.id;
    OK(lambeer_find_entity(client, LAMBEER_ENTITY_ACTOR, bob, &entity));
    assert(!strcmp(entity.label, "Bob") && fabsf(entity.distance_m - 3) < 1);
    assert(lambeer_find_entity(client, LAMBEER_ENTITY_ACTOR, 999, &entity) == LAMBEER_END);
    UNTIL(fabsf(player.smoothed_position[1] - player.position[1]) < 0.01f);
    assert(fabsf(player.smoothed_position[0] - player.position[0]) < 0.01f);

    LambeerHit hit = {.size = sizeof hit};
    const float down[3] = {0, -2, 0}, up[3] = {0, 1, 0};
    OK(lambeer_cast_ray(client, (float[3]){entity.position[0], entity.position[1] + 2.2f, entity.position[2]}, down, 9, &hit));
    assert(hit.what == LAMBEER_HIT_BODY && hit.id == bob && hit.distance_m < 1);
    OK(lambeer_cast_ray(client, (float[3]){player.position[0], player.position[1] + 1, player.position[2]}, down, 9, &hit));
    assert(hit.what == LAMBEER_HIT_TERRAIN && fabsf(hit.distance_m - 1) < 0.2f);
    OK(lambeer_cast_ray(client, (float[3]){solid.center[0], 500, solid.center[2]}, down, 999, &hit));
    assert(hit.what == LAMBEER_HIT_SOLID && hit.id < map.solid_count);
    assert(lambeer_cast_ray(client, (float[3]){0, 500, 0}, up, 999, &hit) == LAMBEER_END);

    LambeerLink link = {.size = sizeof link};
    OK(lambeer_link(client, &link));
    assert(link.round_trip_s > 0 && link.round_trip_s < 10 && link.loss >= 0 && link.loss <= 1);

    LambeerRecipe recipe = {.size = sizeof recipe};
    uint32_t bandage = 0;
    for (; !recipe.id || strcmp(recipe.id, "bandage"); bandage++) OK(lambeer_recipe(client, bandage, &recipe));
    assert(!strcmp(recipe.label, "Bandage") && recipe.input_count == 1 && recipe.inputs[1] == 2 && recipe.outputs[1] == 1);
    OK(lambeer_watch(client, LAMBEER_WATCH_EVERYTHING));
    UNTIL(lambeer_recipe(client, bandage - 1, &recipe) == LAMBEER_OK && *recipe.refusal);
    assert(!(recipe.flags & LAMBEER_RECIPE_POSSIBLE));
}

static int offers(uint32_t subject, uint64_t id, const char *wanted) {
    LambeerVerb verb = {.size = sizeof verb};
    for (uint32_t index = 0; lambeer_verb(client, subject, id, index, &verb) == LAMBEER_OK; index++) {
        if (!strcmp(verb.id, wanted)) return verb.flags & LAMBEER_VERB_POSSIBLE;
    }
    return 0;
}

// The pistol is the item that was last found.
static void a_pistol_without_decoding(void) {
    assert(item.condition == 100 && item.freshness == LAMBEER_NONE && item.weight_kg > 0.5);
    LambeerItemKind kind = {.size = sizeof kind};
    OK(lambeer_item_kind(client, item.kind, &kind));
    assert(kind.flags & LAMBEER_KIND_FIREARM && kind.range_m > 0 && kind.interval_s > 0);
    LambeerCompartment space = {.size = sizeof space};
    for (uint32_t index = 0; !space.name || strcmp(space.name, "chamber"); index++) {
        OK(lambeer_compartment(client, item.kind, index, &space));
    }
    assert(space.room == 1 && *space.takes);
    LambeerField field = {.size = sizeof field};
    for (uint32_t index = 0; !field.text || !strstr(field.text, "15/15"); index++) {
        OK(lambeer_field(client, LAMBEER_SUBJECT_ITEM, item.id, index, &field));
    }
}

static void chat_and_the_queue(void) {
    OK(lambeer_say(client, "typed"));
    OK(lambeer_send(client, "chat.say/1", (const uint8_t *)"bytes\xff\xff\xff", 8));
    OK(lambeer_jump(client));
    AWAIT(CHAT, "Alice");
    assert(!strcmp(event.text, "typed"));
    AWAIT(CHAT, "Alice");
    assert(!strcmp(event.text, "bytes"));
    for (int queued = 0; lambeer_send(client, "core.jump/1", NULL, 0) != LAMBEER_ERROR_BUSY; queued++) assert(queued < 64);
    UNTIL(lambeer_craft(client, "no such recipe") == LAMBEER_OK);
    AWAIT(REFUSED, NULL);
    UNTIL(!(player.flags & LAMBEER_BODY_AIRBORNE));
}

static void items_and_effects(void) {
    LambeerEffect effect;
    INIT(effect);
    puts("supply");
    AWAIT(EFFECT, "bleeding");
    for (uint32_t index = 0; !effect.id || strcmp(effect.id, "bleeding"); index++) OK(lambeer_effect(client, index, &effect));
    assert(event.value == 1 && *effect.label && *effect.remedy);
    LambeerWorld world;
    INIT(world);
    UNTIL(lambeer_world(client, &world) == LAMBEER_OK && world.rain == 1);
    assert(world.time_ms >= effect.since_ms && world.time_ms - effect.since_ms < 60000 && effect.since_ms > 0);
    UNTIL(carries("Item.Bandage"));
    OK(lambeer_use_item(client, item.id));
    AWAIT(EFFECT, "bleeding");
    assert(event.value == 0);

    UNTIL(carries("Item.Pistol"));
    uint64_t pistol = item.id;
    OK(lambeer_item_state(client, found_at, "combat.weapon/1", &bytes));
    assert(bytes.length == 3 && bytes.data[0] == 100);
    a_pistol_without_decoding();
    UNTIL(offers(LAMBEER_SUBJECT_ITEM, pistol, "drop"));
    assert(lambeer_invoke(client, LAMBEER_SUBJECT_ITEM, pistol, "no such verb") == LAMBEER_END);
    OK(lambeer_invoke(client, LAMBEER_SUBJECT_ITEM, pistol, "drop"));
    UNTIL(heard(LAMBEER_EVENT_APPEARED, NULL) && lambeer_find_entity(client, event.value, event.id, &entity) == LAMBEER_OK &&
          entity.item == pistol);
    uint64_t heap = entity.id;
    OK(lambeer_interact(client, heap));
    UNTIL(heard(LAMBEER_EVENT_DISAPPEARED, NULL) && event.value == LAMBEER_ENTITY_THING && event.id == heap);
    UNTIL(carries("Item.Pistol"));
    OK(lambeer_move_item(client, pistol, 1, LAMBEER_PLACE_SLOT, LAMBEER_SLOT_RIGHT_HAND));
    OK(lambeer_handle(client, pistol, LAMBEER_WORK_CHECK, 0));
    AWAIT(MESSAGE, "combat.checked/1");
    assert(event.length == 13 && event.data[8] == 15);
    uint32_t sent;
    OK(lambeer_place_item(client, pistol));
    OK(lambeer_last_action(client, &sent));
    AWAIT(REFUSED, "not_placeable");
    assert(event.value == sent && !strcmp(event.reason, "crafting.place/1") && strchr(event.text, ' '));
}

static void activities(void) {
    LambeerActivity activity;
    LambeerReadout readout;
    LambeerTravelPlan plan;
    INIT(activity), INIT(readout), INIT(plan);
    assert(lambeer_readout(client, &readout) == LAMBEER_END && lambeer_travel_plan(client, &plan) == LAMBEER_END);
    float x = player.position[0], z = player.position[2];
    OK(lambeer_pick_activity(client, "inspect"));
    AWAIT(ACTIVITY, "inspect");
    for (uint32_t index = 0; !activity.id || strcmp(activity.id, "inspect"); index++) OK(lambeer_activity(client, index, &activity));
    assert(event.value == LAMBEER_TURN_STARTED && activity.flags & LAMBEER_ACTIVITY_ACTIVE);
    OK(lambeer_inspect(client, x, z));
    AWAIT(MESSAGE, "activity.readout/1");
    OK(lambeer_readout(client, &readout));
    size_t layer = 0;
    while (layer < readout.count && strcmp(readout.layers[layer], "height")) layer++;
    assert(readout.at[0] == x && layer < readout.count && fabsf(readout.values[layer] - player.position[1]) < 2);
    OK(lambeer_inspect_grid(client, "height", x, z, 4));
    AWAIT(MESSAGE, "activity.overlay/1");
    // A spawn is random, and a boulder may lie just east of it.
    for (int tries = 0; tries < 6 && !(plan.flags & LAMBEER_PLAN_REACHABLE); tries++) {
        z += (float)(tries % 2 ? -3 * tries : 3 * tries);
        OK(lambeer_plan_travel(client, x + 8, z));
        AWAIT(MESSAGE, "activity.planned/1");
        OK(lambeer_travel_plan(client, &plan));
    }
    assert(plan.flags & LAMBEER_PLAN_REACHABLE && plan.to[1] == z && plan.distance_m > 7 && plan.seconds > 0);
    assert(plan.step_count > 0 && fabsf(plan.steps[2 * plan.step_count - 2] - x - 8) < 1 && plan.effects);
    OK(lambeer_pick_activity_to(client, "travel", x + 8, z));
    UNTIL(player.flags & LAMBEER_BODY_DRIVEN && player.position[0] > x + 1);
}

int main(int argc, char **argv) {
    assert(argc == 5);
    setvbuf(stdout, NULL, _IOLBF, 0);
    INIT(status), INIT(event), INIT(entity), INIT(item), INIT(bytes), INIT(player);
    LambeerOptions options = {.size = sizeof options, .server = argv[1], .name = "Alice", .identity_file = argv[2]};
    bad_options(options);
    giving_up(options, argv[3]);
    options.map_folder = argv[4];
    OK(lambeer_connect(&options, &client));
    poll_once();
    UNTIL(status.state == LAMBEER_STATE_PLAYING);
    printf("playing %s\n", status.fingerprint);
    bad_arguments();
    structs_of_other_versions();
    the_world();
    what_an_engine_needs();
    OK(lambeer_set_appearance(client, 1, 2, 1, 0));
    UNTIL(heard(LAMBEER_EVENT_MESSAGE, "inventory.appearance/1") && !memcmp(event.data, "\1\2\1\0", 4));
    chat_and_the_queue();
    items_and_effects();
    activities();

    puts("kill");
    int news = 0;
    UNTIL((news += lambeer_next_event(client, &event) == LAMBEER_OK &&
                   (event.type == LAMBEER_EVENT_DIED || (event.type == LAMBEER_EVENT_DEATH_CAUSE && *event.text))) == 2);
    OK(lambeer_respawn_at_bed(client, 0));
    AWAIT(REFUSED, NULL);
    UNTIL(lambeer_respawn(client) == LAMBEER_OK && heard(LAMBEER_EVENT_RESPAWNED, NULL));
    puts("kick");
    UNTIL(status.state == LAMBEER_STATE_CLOSED);
    assert(status.error == LAMBEER_ERROR_CLOSED && status.close_code == LAMBEER_CLOSE_KICKED);
    assert(lambeer_jump(client) == LAMBEER_ERROR_NOT_PLAYING);
    lambeer_free(client);
    puts("done");
}
