// Waits in the queue of a full server, prints its place, and leaves once it is in.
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
    LambeerClient *client;
    uint32_t shown = 0;
    options.flags = LAMBEER_OPTION_QUEUE;
    assert(lambeer_connect(&options, &client) == LAMBEER_OK);
    while (lambeer_poll(client, &status) == LAMBEER_OK && status.state == LAMBEER_STATE_CONNECTING) {
        if (status.queue_place != shown) printf("place %u of %u\n", shown = status.queue_place, status.queue_length);
        nanosleep(&pause, NULL);
    }
    assert(status.state == LAMBEER_STATE_PLAYING && status.queue_place == 0);
    puts("playing");
    lambeer_free(client);
}
