// Joins, waits to be given a pistol, walks two metres, equips it, fires, and prints the player's stats.
//
//     walk_and_fire HOST:PORT NAME IDENTITY-FILE [FINGERPRINT [PASSWORD]]
//     lambeer-server rcon Give Pistol 1 NAME
#define _POSIX_C_SOURCE 200809L

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "lambeer.h"

#define INIT(record) (memset(&(record), 0, sizeof(record)), (record).size = sizeof(record))

typedef enum { WAITING, WALKING, EQUIPPING, FIRING, DONE } Step;

static LambeerResult check(LambeerResult result) {
    if (result < 0) {
        fprintf(stderr, "error %d: %s\n", (int)result, lambeer_error());
        exit(1);
    }
    return result;
}

static int find_item(LambeerClient *client, const char *id, LambeerItem *item) {
    LambeerItemKind kind;
    INIT(kind);
    for (uint32_t index = 0; check(lambeer_item(client, index, item)) == LAMBEER_OK; index++) {
        if (check(lambeer_item_kind(client, item->kind, &kind)) == LAMBEER_OK && !strcmp(kind.id, id)) return 1;
    }
    return 0;
}

// Returns whether the player's own shot was among them.
static int read_events(LambeerClient *client, uint32_t player) {
    int has_fired = 0;
    LambeerEvent event;
    INIT(event);
    while (check(lambeer_next_event(client, &event)) == LAMBEER_OK) {
        if (event.type == LAMBEER_EVENT_JOINED) puts("joined");
        if (event.type == LAMBEER_EVENT_REFUSED) printf("refused: %s\n", event.name);
        if (event.type == LAMBEER_EVENT_DEED && event.value == LAMBEER_DEED_SHOT) has_fired |= event.actor == player;
    }
    return has_fired;
}

static void print_stats(const LambeerPlayer *player) {
    const char *names[] = {"health", "stamina", "hunger", "thirst", "temperature", "energy", "sleep", "immunity"};
    for (int stat = 0; stat < 8; stat++) printf("%s %.1f\n", names[stat], (double)player->stats[stat]);
}

static Step play(LambeerClient *client, Step step) {
    static float start_z;
    static uint32_t attack_frame;
    LambeerPlayer player;
    LambeerItem pistol;
    LambeerInput input;
    INIT(player), INIT(pistol), INIT(input);
    check(lambeer_player(client, &player));
    int has_fired = read_events(client, player.id);
    if (!find_item(client, "Item.Pistol", &pistol)) return WAITING;

    if (step == WAITING) {
        start_z = player.position[2];
        input.forward = 1;  // Yaw 0 faces -Z.
        check(lambeer_set_input(client, &input));
        return WALKING;
    }
    if (step == WALKING && player.position[2] < start_z - 2) {
        check(lambeer_set_input(client, &input));
        check(lambeer_move_item(client, pistol.id, 1, LAMBEER_PLACE_SLOT, LAMBEER_SLOT_RIGHT_HAND));
        return EQUIPPING;
    }
    if (step == EQUIPPING && pistol.place == LAMBEER_PLACE_SLOT) return FIRING;
    if (step == FIRING && has_fired) {
        print_stats(&player);
        check(lambeer_leave(client));
        return DONE;
    }
    // Once a second, since a press can be refused and the news of a shot can be lost.
    if (step == FIRING && player.frame >= attack_frame) {
        check(lambeer_attack(client, LAMBEER_HAND_RIGHT, LAMBEER_STRIKE_PRIMARY));
        attack_frame = player.frame + player.tick_rate;
    }
    return step;
}

int main(int argc, char **argv) {
    if (argc < 4) {
        fprintf(stderr, "usage: %s HOST:PORT NAME IDENTITY-FILE [FINGERPRINT [PASSWORD]]\n", argv[0]);
        return 2;
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    LambeerOptions options;
    INIT(options);
    options.server = argv[1];
    options.name = argv[2];
    options.identity_file = argv[3];
    options.fingerprint = argc > 4 ? argv[4] : NULL;
    options.password = argc > 5 ? argv[5] : NULL;
    LambeerClient *client;
    check(lambeer_connect(&options, &client));

    LambeerStatus status;
    INIT(status);
    for (Step step = WAITING; status.state != LAMBEER_STATE_CLOSED;) {
        const struct timespec drawing = {0, 8000000};
        nanosleep(&drawing, NULL);
        check(lambeer_poll(client, &status));
        if (status.state == LAMBEER_STATE_PLAYING) step = play(client, step);
    }
    if (status.error == LAMBEER_OK) {
        puts("left");
    } else {
        printf("error %d, close code %u: %s\n", (int)status.error, (unsigned)status.close_code, status.reason);
    }
    lambeer_free(client);
    return status.error != LAMBEER_OK;
}
