// Waits until it hears something, and prints what it is told of that.
#define _POSIX_C_SOURCE 199309L
#include <assert.h>
#include <stdio.h>
#include <time.h>

#include "lambeer.h"

int main(int argc, char **argv) {
    assert(argc == 3);
    setvbuf(stdout, NULL, _IOLBF, 0);
    const struct timespec pause = {0, 5000000};
    LambeerOptions options = {.size = sizeof options, .server = argv[1], .name = "Carol", .identity_file = argv[2]};
    LambeerStatus status = {.size = sizeof status};
    LambeerEvent event = {.size = sizeof event};
    LambeerClient *client;
    assert(lambeer_connect(&options, &client) == LAMBEER_OK);
    do {
        nanosleep(&pause, NULL);
        assert(lambeer_poll(client, &status) == LAMBEER_OK);
    } while (lambeer_next_event(client, &event) != LAMBEER_OK || event.type != LAMBEER_EVENT_SOUND);
    printf("sound %s %u %.0f %.0f %u\n", event.name, event.actor, event.position[0], event.position[2], event.value);
    lambeer_free(client);
}
