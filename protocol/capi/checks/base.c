// Builds a doorway with a locked door, given a hammer, 20 Wood and a lock, and prints what it is told of each piece.
#define _POSIX_C_SOURCE 199309L
#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "lambeer.h"

#define OK(call) assert((call) == LAMBEER_OK)
#define UNTIL(condition) for (time_t end = time(NULL) + 25; !(condition); poll_once()) assert(time(NULL) < end)

static LambeerClient *client;
static LambeerStructure structure = {.size = sizeof structure};
static LambeerPiece piece = {.size = sizeof piece};

static void poll_once(void) {
    const struct timespec pause = {0, 5000000};
    LambeerStatus status = {.size = sizeof status};
    nanosleep(&pause, NULL);
    OK(lambeer_poll(client, &status));
}

static uint32_t count_pieces(void) {
    return lambeer_structure(client, 0, &structure) == LAMBEER_OK ? structure.piece_count : 0;
}

// Returns the slot that the piece went in.
static uint32_t build(const char *kind, float x, float z) {
    uint32_t before = count_pieces();
    UNTIL(lambeer_preview(client, kind, x, z, 0, &piece) == LAMBEER_OK && !*piece.refusal);
    uint32_t slot = piece.slot;
    OK(lambeer_build(client, kind, x, z, 0));
    UNTIL(count_pieces() > before);
    return slot;
}

static uint64_t find_door(void) {
    LambeerEntity seen = {.size = sizeof seen};
    for (uint32_t index = 0; lambeer_entity(client, index, &seen) == LAMBEER_OK; index++)
        if (!strcmp(seen.name, "door")) return seen.id;
    return 0;
}

int main(int argc, char **argv) {
    assert(argc == 3);
    setvbuf(stdout, NULL, _IOLBF, 0);
    LambeerOptions options = {.size = sizeof options, .server = argv[1], .name = "Carol", .identity_file = argv[2]};
    LambeerPlayer player = {.size = sizeof player};
    OK(lambeer_connect(&options, &client));
    UNTIL(lambeer_player(client, &player) == LAMBEER_OK);
    puts("playing");
    // The admin gives her the items, and then moves her to (100, 0, 2.5).
    UNTIL(lambeer_player(client, &player) == LAMBEER_OK && fabsf(player.position[0] - 100) < 0.1f);
    UNTIL(lambeer_preview(client, "foundation", 100, 0, 0, &piece) == LAMBEER_OK);
    printf("refusal %s\n", piece.refusal);
    assert(lambeer_build(client, "moat", 100, 0, 0) == LAMBEER_ERROR_ARGUMENT && strstr(lambeer_error(), "kind"));
    OK(lambeer_set_build_mode(client, 1));
    build("foundation", 100, 0);
    uint32_t wall = build("wall", 98.6f, 0);
    LambeerHit hit = {.size = sizeof hit};
    OK(lambeer_cast_ray(client, (float[]){100, 1.5f, 0}, (float[]){-1, 0, 0}, 5, &hit));
    assert(hit.what == LAMBEER_HIT_STRUCTURE && hit.id == structure.id && hit.slot == wall);
    assert(lambeer_alter_piece(client, structure.id, wall, 9) == LAMBEER_ERROR_ARGUMENT);
    OK(lambeer_alter_piece(client, structure.id, wall, LAMBEER_ALTER_TAKE_BACK));
    UNTIL(lambeer_piece(client, structure.id, wall, &piece) == LAMBEER_END);
    build("doorway", 100, 1.4f);
    build("door", 100, 1.4f);
    UNTIL(find_door());
    OK(lambeer_set_code(client, find_door(), "0451"));
    OK(lambeer_enter_code(client, find_door(), "9999"));

    uint32_t slots[3];
    assert(count_pieces() == 3);
    memcpy(slots, structure.slots, sizeof slots);
    printf("pieces");
    for (int index = 0; index < 3; index++) {
        OK(lambeer_piece(client, structure.id, slots[index], &piece));
        printf(" %s/%s/%.0f/%u", piece.kind, piece.grade, piece.health, piece.box_count);
    }
    puts("");
    LambeerEvent event = {.size = sizeof event};
    UNTIL(lambeer_next_event(client, &event) == LAMBEER_OK && event.type == LAMBEER_EVENT_REFUSED);
    LambeerStatus status = {.size = sizeof status};
    OK(lambeer_leave(client));
    UNTIL(lambeer_poll(client, &status) == LAMBEER_OK && status.state == LAMBEER_STATE_CLOSED);
    lambeer_free(client);
}
