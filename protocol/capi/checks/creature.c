// Waits until a creature is in view and after the player, and prints what it is told of it.
#define _POSIX_C_SOURCE 199309L
#include <assert.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "lambeer.h"

int main(int argc, char **argv) {
    assert(argc == 3);
    setvbuf(stdout, NULL, _IOLBF, 0);
    const struct timespec pause = {0, 5000000};
    LambeerOptions options = {.size = sizeof options, .server = argv[1], .name = "Carol", .identity_file = argv[2]};
    LambeerStatus status = {.size = sizeof status};
    LambeerEntity seen = {.size = sizeof seen};
    LambeerClient *client;
    assert(lambeer_connect(&options, &client) == LAMBEER_OK);
    do {
        nanosleep(&pause, NULL);
        assert(lambeer_poll(client, &status) == LAMBEER_OK);
    } while (lambeer_entity(client, 0, &seen) != LAMBEER_OK || !seen.doing || strcmp(seen.doing, "chasing"));
    assert(seen.flags & LAMBEER_BODY_CREATURE);
    printf("creature %s %s %u %.2f\n", seen.name, seen.species, seen.is_hostile, seen.weak_spot[1]);
    lambeer_free(client);
}
