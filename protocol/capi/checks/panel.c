// Asks for a panel twice. It closes the first, and presses the first button of the second.
#define _POSIX_C_SOURCE 199309L
#include <assert.h>
#include <stdio.h>
#include <time.h>

#include "lambeer.h"

static LambeerEvent await(LambeerClient *client, uint32_t type) {
    const struct timespec pause = {0, 5000000};
    LambeerStatus status = {.size = sizeof status};
    LambeerEvent event = {.size = sizeof event};
    do {
        while (lambeer_next_event(client, &event) != LAMBEER_OK) {
            nanosleep(&pause, NULL);
            assert(lambeer_poll(client, &status) == LAMBEER_OK);
        }
    } while (event.type != type);
    return event;
}

int main(int argc, char **argv) {
    assert(argc == 3);
    setvbuf(stdout, NULL, _IOLBF, 0);
    LambeerOptions options = {.size = sizeof options, .server = argv[1], .name = "Carol", .identity_file = argv[2]};
    LambeerPanel panel = {.size = sizeof panel};
    LambeerClient *client;
    assert(lambeer_connect(&options, &client) == LAMBEER_OK);
    await(client, LAMBEER_EVENT_STATS);
    for (int round = 0; round < 2; round++) {
        assert(lambeer_panel(client, &panel) == LAMBEER_END);
        assert(lambeer_say(client, "/kit") == LAMBEER_OK);
        await(client, LAMBEER_EVENT_PANEL);
        assert(lambeer_panel(client, &panel) == LAMBEER_OK);
        if (round == 0) assert(lambeer_close_panel(client) == LAMBEER_OK);
    }
    printf("panel %s, %u lines, %s\n", panel.title, panel.line_count, panel.buttons[0]);
    assert(lambeer_press_button(client, panel.button_count) == LAMBEER_END);
    assert(lambeer_press_button(client, 0) == LAMBEER_OK);
    printf("chat %s\n", await(client, LAMBEER_EVENT_CHAT).text);
    lambeer_free(client);
}
