// Lambeer's client, for C99 and C++11 or later. docs/developers/c-api.md is the guide.
//
// Errors     Every function that can fail returns LAMBEER_OK or a code, and then has changed nothing;
//            lambeer_error() says why. Null pointers, unknown constants, NaN and infinity are refused.
// Blocking   No function waits for the network or the disk, only for a lock that is held while packets are handled.
// Threads    A client may be used from any thread, but from one at a time. Clients are independent.
//            Each has one background thread, which never calls your code.
// Ownership  You own a client until lambeer_free(). What you pass is read during the call and not kept.
//            Every pointer that you are given is the client's: it is never null, must not be freed, and
//            lasts until the next lambeer_poll(), lambeer_leave() or lambeer_free() of that client.
//            Text is UTF-8 and ends with a zero byte. A pointer that you pass must be null or valid.
//            Players choose names and chat: never use text as a format string or as markup.
// Structs    Zero a struct and set its `size` to its sizeof before passing it, in or out. Later versions
//            only append fields; a library zeroes those that it does not know.
// Lists      Count an index up from 0 until LAMBEER_END. An index means nothing after the next poll.
// Growth     Expect event types, flags, errors and other constants that this header does not have.
// Units      Metres, seconds and degrees; right-handed, Y up. Yaw 0 faces -Z and positive turns left;
//            positive pitch looks up.

#ifndef LAMBEER_H
#define LAMBEER_H

// Generated: run `cbindgen --output include/lambeer.h src/lib.rs --config cbindgen.toml` in protocol/capi.

#include <stddef.h>
#include <stdint.h>

// The player is doing it.
#define LAMBEER_ACTIVITY_ACTIVE 1

// The menu offers it.
#define LAMBEER_ACTIVITY_OFFERED 2

// It is a primary activity, and not a toggle beside one.
#define LAMBEER_ACTIVITY_EXCLUSIVE 4

// It needs a destination.
#define LAMBEER_ACTIVITY_TRAVELS 8

// What the player is doing rules it out.
#define LAMBEER_ACTIVITY_UNAVAILABLE 16

// There is a way. Without it, only `to` is filled in.
#define LAMBEER_PLAN_REACHABLE 1

#define LAMBEER_HAND_LEFT 0

#define LAMBEER_HAND_RIGHT 1

// A shot, or a light swing.
#define LAMBEER_STRIKE_PRIMARY 0

#define LAMBEER_STRIKE_HEAVY 1

#define LAMBEER_STRIKE_SHOVE 2

#define LAMBEER_STRIKE_KICK 3

#define LAMBEER_STRIKE_THROW 4

// Does whatever readies a held gun. docs/developers/protocol.md explains the rest, under `Work`.
#define LAMBEER_WORK_RELOAD 0

#define LAMBEER_WORK_LOAD 1

#define LAMBEER_WORK_UNLOAD 2

#define LAMBEER_WORK_INSERT 3

#define LAMBEER_WORK_REMOVE 4

#define LAMBEER_WORK_CHECK 5

#define LAMBEER_WORK_CHARGE 6

#define LAMBEER_WORK_RELEASE_BOLT 7

#define LAMBEER_WORK_ATTACH 8

#define LAMBEER_WORK_DETACH 9

#define LAMBEER_WORK_REPAIR 10

#define LAMBEER_WORK_SWITCH_MODE 11

#define LAMBEER_ENTITY_ACTOR 0

#define LAMBEER_ENTITY_THING 1

// One of an entity's `flags`: this body is a creature's, and not a player's.
#define LAMBEER_BODY_CREATURE 512

// One of an entity's `flags`: the player is near enough to use this thing, with nothing in the way.
#define LAMBEER_THING_IN_REACH 256

// `actor` is the player.
#define LAMBEER_EVENT_JOINED 1

// Bit `n` of `value` says that stat `n` changed.
#define LAMBEER_EVENT_STATS 2

// The effect `name` started, if `value` is 1, or ended.
#define LAMBEER_EVENT_EFFECT 3

// Something in the inventory has changed, so list it again.
#define LAMBEER_EVENT_ITEMS 4

#define LAMBEER_EVENT_DIED 5

#define LAMBEER_EVENT_RESPAWNED 6

// An action changed nothing. `name` is why, such as `out_of_reach`, and `text` is that as a sentence. `reason` is the
// name of the action, and `value` is its number from `lambeer_last_action`, or 0 if it failed after it had begun.
#define LAMBEER_EVENT_REFUSED 7

// `name` said `text`. The server's name is empty.
#define LAMBEER_EVENT_CHAT 8

// `actor`, nearby, did the `LAMBEER_DEED_` in `value`, with `item_kind`.
#define LAMBEER_EVENT_DEED 9

// Something was struck at `position`: a body, if `value` is 1.
#define LAMBEER_EVENT_IMPACT 10

// The activity `name` took the `LAMBEER_TURN_` in `value`. `text` is for the player, and `reason` is why it ended.
#define LAMBEER_EVENT_ACTIVITY 11

// The knowledge grid changed.
#define LAMBEER_EVENT_KNOWLEDGE 12

// Any other named message or nearby event: `name`, and its archive in `data`. None will move to another type.
#define LAMBEER_EVENT_MESSAGE 13

// The entity `id`, whose `LAMBEER_ENTITY_` is `value`, has come into range or out of cover. `lambeer_find_entity` reads it.
#define LAMBEER_EVENT_APPEARED 14

// That entity has gone, is out of range, or is hidden.
#define LAMBEER_EVENT_DISAPPEARED 15

// How the player died: `name` is the cause, `text` a sentence, and `actor` the killer or 0. It comes close to
// `LAMBEER_EVENT_DIED`, before or after.
#define LAMBEER_EVENT_DEATH_CAUSE 16

// The server has shown a panel, or closed it. `lambeer_panel` reads it.
#define LAMBEER_EVENT_PANEL 17

// Something was heard and not seen. `name` is its kind, such as `shot`, and it came from within `value` metres of
// `position` along each axis.
#define LAMBEER_EVENT_SOUND 18

#define LAMBEER_DEED_SHOT 0

#define LAMBEER_DEED_DRY_FIRE 1

#define LAMBEER_DEED_RELOAD 2

#define LAMBEER_DEED_SWING 3

#define LAMBEER_DEED_THROW 4

#define LAMBEER_DEED_BLOCK 5

#define LAMBEER_DEED_PARRY 6

#define LAMBEER_DEED_BREAK 7

#define LAMBEER_DEED_DROP 8

#define LAMBEER_DEED_DEATH 9

#define LAMBEER_TURN_STARTED 0

#define LAMBEER_TURN_SWITCHED 1

#define LAMBEER_TURN_CANCELLED 2

#define LAMBEER_TURN_COMPLETED 3

// What a field or a verb belongs to. A body and a thing have the numbers of their `LAMBEER_ENTITY_`.
#define LAMBEER_SUBJECT_ACTOR 0

#define LAMBEER_SUBJECT_THING 1

// An item that the player carries or is looting.
#define LAMBEER_SUBJECT_ITEM 2

// These two have no id: pass 0.
#define LAMBEER_SUBJECT_PLAYER 3

#define LAMBEER_SUBJECT_WORLD 4

#define LAMBEER_GAIT_WALK 0

#define LAMBEER_GAIT_JOG 1

#define LAMBEER_GAIT_SPRINT 2

#define LAMBEER_STANCE_STANDING 0

#define LAMBEER_STANCE_CROUCHED 1

#define LAMBEER_STANCE_PRONE 2

#define LAMBEER_AIM_HIP 0

#define LAMBEER_AIM_SHOULDER 1

#define LAMBEER_AIM_SIGHTS 2

// A held trigger keeps an automatic weapon firing, after a `lambeer_attack`.
#define LAMBEER_BUTTON_LEFT_TRIGGER 1

#define LAMBEER_BUTTON_RIGHT_TRIGGER 2

// The camera is over the left shoulder, and not the right.
#define LAMBEER_BUTTON_LEFT_SHOULDER 4

#define LAMBEER_KIND_TWO_HANDED 1

// It is a weapon, so `range_m` and `interval_s` apply. The next three say more.
#define LAMBEER_KIND_WEAPON 2

#define LAMBEER_KIND_FIREARM 4

// Its shots take time to arrive, and drop.
#define LAMBEER_KIND_PROJECTILE 8

#define LAMBEER_KIND_THROWABLE 16

// No slot, or no kind of item.
#define LAMBEER_NONE 65535

#define LAMBEER_SLOT_HEAD 0

#define LAMBEER_SLOT_TORSO 1

#define LAMBEER_SLOT_LEGS 2

#define LAMBEER_SLOT_FEET 3

#define LAMBEER_SLOT_GLOVES 4

#define LAMBEER_SLOT_VEST 5

#define LAMBEER_SLOT_BACKPACK 6

#define LAMBEER_SLOT_LEFT_HAND 7

#define LAMBEER_SLOT_RIGHT_HAND 8

#define LAMBEER_SLOT_BACK1 9

#define LAMBEER_SLOT_BACK2 10

#define LAMBEER_SLOT_QUICK1 11

#define LAMBEER_SLOT_QUICK2 12

#define LAMBEER_SLOT_QUICK3 13

#define LAMBEER_SLOT_QUICK4 14

// Wherever the player has room. Only a destination.
#define LAMBEER_PLACE_STOWED 0

#define LAMBEER_PLACE_POCKETS 1

// The target is a `LAMBEER_SLOT_`.
#define LAMBEER_PLACE_SLOT 2

// The target is the item that holds it, such as a bag.
#define LAMBEER_PLACE_INSIDE 3

// The target is the stack to merge with. Only a destination.
#define LAMBEER_PLACE_STACK 4

// The target is a container, such as a crate.
#define LAMBEER_PLACE_THING 5

// An item can be moved here, but is never listed as being here.
#define LAMBEER_PLACE_GROUND 6

// It is in the thing that the player is looting, and not carried.
#define LAMBEER_ITEM_LOOT 1

// It is in a compartment that only `lambeer_handle` and the rules work, such as a magazine.
#define LAMBEER_ITEM_LOADED 2

// It is a gun that keeps firing while the trigger is held.
#define LAMBEER_ITEM_AUTOMATIC 4

// It is a gun whose bolt is locked back.
#define LAMBEER_ITEM_BOLT_LOCKED 8

// Resolving, joining, getting the map, or waiting in the queue.
#define LAMBEER_STATE_CONNECTING 0

#define LAMBEER_STATE_PLAYING 1

// It is over, and the background thread is ending.
#define LAMBEER_STATE_CLOSING 2

// The thread has ended. After `lambeer_free`, nothing of this client is left.
#define LAMBEER_STATE_CLOSED 3

#define LAMBEER_CLOSE_STOPPING 1

#define LAMBEER_CLOSE_FULL 2

#define LAMBEER_CLOSE_BAD_NAME 3

#define LAMBEER_CLOSE_REPLACED 4

#define LAMBEER_CLOSE_KICKED 5

#define LAMBEER_CLOSE_MALFORMED 6

// A wrong password, a ban, or the allow list.
#define LAMBEER_CLOSE_DENIED 7

#define LAMBEER_CLOSE_BACKLOG 8

#define LAMBEER_CLOSE_SILENT 9

// Wait in the queue of a full server, if it has one, instead of being refused.
#define LAMBEER_OPTION_QUEUE 1

#define LAMBEER_STAT_HEALTH 0

#define LAMBEER_STAT_STAMINA 1

#define LAMBEER_STAT_HUNGER 2

#define LAMBEER_STAT_THIRST 3

#define LAMBEER_STAT_TEMPERATURE 4

#define LAMBEER_STAT_ENERGY 5

#define LAMBEER_STAT_SLEEP 6

#define LAMBEER_STAT_IMMUNITY 7

// Of the player and of others.
#define LAMBEER_BODY_DEAD 1

#define LAMBEER_BODY_AIRBORNE 2

#define LAMBEER_BODY_VAULTING 4

// Of the player only: the server moves the body without regard to input, as in an activity.
#define LAMBEER_BODY_DRIVEN 8

// Of the player only: out of Stamina.
#define LAMBEER_BODY_EXHAUSTED 16

// Of the player only.
#define LAMBEER_BODY_CANNOT_AIM 32

// Of others only: `gait` applies.
#define LAMBEER_BODY_MOVING 64

// This is set only for other players' bodies.
#define LAMBEER_BODY_ASLEEP 128

#define LAMBEER_HIT_TERRAIN 0

// `id` is the solid's index, for `lambeer_solid`.
#define LAMBEER_HIT_SOLID 1

// `id` is the actor.
#define LAMBEER_HIT_BODY 2

// `id` is the structure, as `lambeer_structure` gives it, and `slot` is that of the piece.
#define LAMBEER_HIT_STRUCTURE 3

// It must be made beside something hot.
#define LAMBEER_RECIPE_NEEDS_HEAT 1

// It would work now. That is known only under `LAMBEER_WATCH_EVERYTHING`.
#define LAMBEER_RECIPE_POSSIBLE 2

#define LAMBEER_ALTER_REPAIR 0

#define LAMBEER_ALTER_TAKE_BACK 1

// To the next grade.
#define LAMBEER_ALTER_UPGRADE 2

#define LAMBEER_WATCH_NOTHING 0

// The things and players that are in reach or nearly so, which is enough for prompts. A client starts with this.
#define LAMBEER_WATCH_NEARBY 1

// Nearby things, and the items in the player's hands and other slots, for a hotbar.
#define LAMBEER_WATCH_SLOTS 2

// Nearby things, the player, recipes, and every item that is carried or being looted, for an open inventory.
#define LAMBEER_WATCH_EVERYTHING 3

// It would work now. For a thing, `LAMBEER_THING_IN_REACH` must hold too.
#define LAMBEER_VERB_POSSIBLE 1

// A single key press on its subject should do it. Those are listed first.
#define LAMBEER_VERB_DEFAULT 2

// An admin has stopped world time.
#define LAMBEER_WORLD_PAUSED 1

// One player's connection to one server.
typedef struct LambeerClient LambeerClient;

// `LAMBEER_OK`, `LAMBEER_END` or a `LAMBEER_ERROR_`, which is negative.
typedef int32_t LambeerResult;

// UTF-8 that ends with a zero byte.
typedef const char *LambeerText;

typedef struct LambeerActivity {
  uint32_t size;
  // Any of the `LAMBEER_ACTIVITY_` bits may be set.
  uint32_t flags;
  LambeerText id;
  LambeerText label;
  // What the player is said to be doing.
  LambeerText doing;
} LambeerActivity;

typedef struct LambeerTravelPlan {
  uint32_t size;
  // Any of the `LAMBEER_PLAN_` bits may be set.
  uint32_t flags;
  // The x and z that were asked about.
  float to[2];
  float distance_m;
  float seconds;
  uint32_t ticks;
  // The change in each stat.
  float hunger;
  float thirst;
  float energy;
  // Two numbers for each straight step: the x and z of its end.
  const float *steps;
  size_t step_count;
  // The ids of the effects that would be new or worse, in the order of their coming.
  const LambeerText *effects;
  size_t effect_count;
} LambeerTravelPlan;

typedef struct LambeerReadout {
  uint32_t size;
  // The x and z that were asked about.
  float at[2];
  // How well the player knows the place, from 0 to 1.
  float knowledge;
  // Each layer's name, such as `height`, and its value; none for an unknown place.
  const LambeerText *layers;
  const float *values;
  size_t count;
} LambeerReadout;

typedef struct LambeerEntity {
  uint32_t size;
  // A `LAMBEER_ENTITY_`. Actors and things are numbered separately.
  uint32_t category;
  uint64_t id;
  // A player's name, a creature's label, or what a thing is, such as `bed`.
  LambeerText name;
  // The feet or the base, interpolated to the time of the last poll, as the angles are.
  float position[3];
  float yaw;
  float pitch;
  // A body may have any of the `LAMBEER_BODY_` bits, and a thing may have `LAMBEER_THING_IN_REACH`.
  uint32_t flags;
  uint32_t gait;
  uint32_t stance;
  uint32_t aim;
  // It changes with each teleport or respawn: do not smooth across that.
  uint32_t warps;
  // Each from 0 to 3.
  uint32_t blood;
  uint32_t wetness;
  // By `LAMBEER_SLOT_`, the kind of item that is seen there, or `LAMBEER_NONE`.
  uint32_t outfit[16];
  // For an item lying in the open; otherwise 0, `LAMBEER_NONE` and 0.
  uint64_t item;
  uint32_t item_kind;
  uint32_t item_count;
  // Its name for players, and for a thing what it is for.
  LambeerText label;
  LambeerText description;
  // How to draw a thing that you have no model for: `box`, `round`, or `item` for the item that lies in it.
  LambeerText shape;
  // That shape's width, height and length, and its colour as 0xRRGGBB.
  float size_m[3];
  uint32_t colour;
  // How fast `position` is moving.
  float velocity[3];
  // How far it is from the player.
  float distance_m;
  // For a creature, the id of its species, and what it is doing: `idle`, `investigating`, `chasing`, `attacking`,
  // `fleeing`, `charging`, `screaming` or `stunned`. It has a `description` and a `colour` too.
  LambeerText species;
  LambeerText doing;
  // The name of a creature's weak point, while that is open.
  LambeerText weak_point;
  // For a body, the best place to hit it: an open weak point, or else its head.
  float weak_spot[3];
  // 1 for a creature that attacks players who have done nothing to it.
  uint32_t is_hostile;
} LambeerEntity;

// Bytes that the client owns.
typedef struct LambeerBytes {
  uint32_t size;
  uint32_t length;
  const uint8_t *data;
} LambeerBytes;

// What its type does not mention is 0, empty or `LAMBEER_NONE`.
typedef struct LambeerEvent {
  uint32_t size;
  // A `LAMBEER_EVENT_`. Skip any that you do not know.
  uint32_t type;
  uint32_t value;
  uint32_t actor;
  uint32_t item_kind;
  float position[3];
  LambeerText name;
  LambeerText text;
  LambeerText reason;
  const uint8_t *data;
  size_t length;
  uint64_t id;
} LambeerEvent;

typedef struct LambeerField {
  uint32_t size;
  // 0. It fills the struct out, so that a field appended later changes its size.
  uint32_t reserved;
  // Its name for programs, such as `freshness`.
  LambeerText key;
  // What a player reads, such as "80% fresh". It is empty for a field that is only for programs.
  LambeerText text;
  // Its value, as JSON.
  LambeerText json;
  // Its value if that is a number, 1 if it is true, and otherwise 0.
  double number;
} LambeerField;

typedef struct LambeerInput {
  uint32_t size;
  // From -1 to 1; more counts as 1.
  float forward;
  float right;
  float yaw;
  // From -90 to 90; more counts as 90.
  float pitch;
  // This is one of the `LAMBEER_GAIT_` constants.
  uint32_t gait;
  // This is one of the `LAMBEER_STANCE_` constants.
  uint32_t stance;
  // This is one of the `LAMBEER_AIM_` constants.
  uint32_t aim;
  // Any of the `LAMBEER_BUTTON_` bits may be set.
  uint32_t buttons;
} LambeerInput;

typedef struct LambeerItemKind {
  uint32_t size;
  // Any of the `LAMBEER_KIND_` bits may be set.
  uint32_t flags;
  // The id that commands know it by, such as `Item.Bandage`.
  LambeerText id;
  LambeerText label;
  // The weight of one, empty.
  uint32_t grams;
  // The room that a stack takes.
  uint32_t room;
  // The most in a stack.
  uint32_t stack;
  // The `LAMBEER_SLOT_` in which it is worn, or `LAMBEER_NONE`.
  uint32_t worn;
  // What it is for. It may be empty.
  LambeerText description;
  // What compartments know it by, such as a calibre. It may be empty.
  LambeerText tag;
  // A weapon's range or reach, and the least time from one attack to the next.
  float range_m;
  float interval_s;
} LambeerItemKind;

// A space inside an item.
typedef struct LambeerCompartment {
  uint32_t size;
  // How many items fit, or for a bag the total `room` of the stacks that do.
  uint32_t room;
  // What an item that is in it has as its `compartment`.
  LambeerText name;
  // The `tag` of the items that it takes. It is empty for a bag, which takes any.
  LambeerText takes;
} LambeerCompartment;

typedef struct LambeerItem {
  uint32_t size;
  // Any of the `LAMBEER_ITEM_` bits may be set.
  uint32_t flags;
  uint64_t id;
  // For `lambeer_item_kind`, which does not know an inert item's.
  uint32_t kind;
  uint32_t count;
  // A `LAMBEER_PLACE_`, which says what `target` is.
  uint32_t place;
  // Its order in that place; in a magazine, the highest fires first.
  uint32_t rank;
  uint64_t target;
  // With `LAMBEER_PLACE_INSIDE`, the compartment's name.
  LambeerText compartment;
  // Each from 0 to 3.
  uint32_t blood;
  uint32_t wetness;
  // Its name, with its count if that is more than one.
  LambeerText label;
  // The weight of the stack, with everything inside it.
  double weight_kg;
  // Each from 100 down to 0, or `LAMBEER_NONE` for an item that does not wear, or does not spoil.
  uint32_t condition;
  uint32_t freshness;
} LambeerItem;

typedef struct LambeerOptions {
  uint32_t size;
  // The server's address, as `HOST:PORT`.
  LambeerText server;
  // The name to play under.
  LambeerText name;
  // The path of the player's key, which is made if it is missing. To lose it is to lose the character.
  LambeerText identity_file;
  // The server's fingerprint, as 64 hex digits. With null, any server is trusted, and gets the password.
  LambeerText fingerprint;
  // The server's join password. Leave it null if there is none.
  LambeerText password;
  // A folder in which to keep maps for next time, which is made if it is missing. With null, each join downloads.
  LambeerText map_folder;
  // A host name. A server with another fingerprint is accepted if an authority that the system trusts has
  // certified it under this name, as after a renewal. With null, only the fingerprint counts.
  LambeerText certified_host;
  // Any of the `LAMBEER_OPTION_` bits.
  uint64_t flags;
} LambeerOptions;

typedef struct LambeerStatus {
  uint32_t size;
  // This is one of the `LAMBEER_STATE_` constants.
  uint32_t state;
  // Why it is closing or closed; `LAMBEER_OK` before that, and after `lambeer_leave`.
  LambeerResult error;
  // With `LAMBEER_ERROR_CLOSED`, a `LAMBEER_CLOSE_`.
  uint32_t close_code;
  // The error, for people to read.
  LambeerText reason;
  // The server's, to pin next time; empty until playing.
  LambeerText fingerprint;
  // While it waits in a join queue, its place there, from 1, and how many are waiting. Otherwise both are 0.
  uint32_t queue_place;
  uint32_t queue_length;
} LambeerStatus;

// A square of terrain, centred on the origin. It does not change while playing.
typedef struct LambeerMap {
  uint32_t size;
  // Samples a side.
  uint32_t side;
  // Rows from -Z to +Z, each from -X to +X. A cell is split from its (-X, -Z) corner to its (+X, +Z) one.
  const uint16_t *samples;
  // From the first sample of a row to the last.
  float width_m;
  // A height is `lowest_m + sample * step_m`.
  float lowest_m;
  float step_m;
  uint32_t solid_count;
  // The SHA-256 that names it, for caching what is built from it.
  uint8_t hash[32];
  // 1 if the map has a sea, whose surface is at `sea_level_m`, and otherwise 0.
  uint32_t has_sea;
  float sea_level_m;
} LambeerMap;

// A box, turned about the vertical.
typedef struct LambeerSolid {
  uint32_t size;
  float center[3];
  float half_size[3];
  float yaw;
  // What it is made of, such as `brick`. It is empty if the map does not say.
  LambeerText material;
} LambeerSolid;

// A round region of the map, at every height.
typedef struct LambeerZone {
  uint32_t size;
  // The colour to tint the ground with, as 0xAARRGGBB. It is 0 for a zone that should not show.
  uint32_t colour;
  // Its id, such as `snow`, and its name for players.
  LambeerText kind;
  LambeerText label;
  // The x and z of its middle.
  float center[2];
  double radius_m;
} LambeerZone;

typedef struct LambeerPanel {
  uint32_t size;
  uint32_t line_count;
  uint32_t button_count;
  // It is 0, and only fills the struct out.
  uint32_t reserved;
  LambeerText title;
  const LambeerText *lines;
  // The words to put on each button.
  const LambeerText *buttons;
} LambeerPanel;

typedef struct LambeerPlayer {
  uint32_t size;
  // The player's id as an actor, theirs for good.
  uint32_t id;
  // The thing that the player is looting; 0 for none.
  uint64_t looting;
  // Any of the `LAMBEER_BODY_` bits may be set.
  uint32_t flags;
  // The stance and the aim that were granted, and the fastest gait that would be.
  uint32_t stance;
  uint32_t aim;
  uint32_t fastest_gait;
  // The feet: predicted, once a tick, or interpolated while driven.
  float position[3];
  float velocity[3];
  // The line along which the server judges a shot, before recoil. The camera belongs on it.
  float sight_origin[3];
  float sight_direction[3];
  // By `LAMBEER_STAT_`, each from 0 to 100.
  float stats[8];
  float carried_kg;
  // The server's ticks a second.
  uint32_t tick_rate;
  // The frame of the newest snapshot.
  uint32_t frame;
  // How many times prediction has been wrong.
  uint32_t corrections;
  // Where to draw the feet: `position`, but moving between ticks and eased over corrections.
  float smoothed_position[3];
  // How much of the player's timed work is done, from 0 to 100, and what it is. The text is empty if there is none.
  uint32_t progress_percent;
  LambeerText progress;
  // Why the player is slower than the gait that the input asks for. It is empty if they are not.
  LambeerText hindrance;
} LambeerPlayer;

typedef struct LambeerEffect {
  uint32_t size;
  // A higher severity is worse. Of a category's effects, only the worst shows and acts.
  uint32_t severity;
  // The world time at which it started: see `LambeerWorld`.
  uint64_t since_ms;
  LambeerText id;
  // A category shows one effect at a time.
  LambeerText category;
  LambeerText label;
  // A few letters for its badge.
  LambeerText icon;
  // What it is, what it does, and what ends it.
  LambeerText description;
  LambeerText consequence;
  LambeerText remedy;
  // How far to dim the screen, from 0 to 1.
  float screen_dim;
  // 0. It fills the struct out, so that a field appended later changes its size.
  uint32_t reserved;
  // The colour of its badge, as 0xRRGGBB.
  uint32_t colour;
  // 0. It fills the struct out, so that a field appended later changes its size.
  uint32_t reserved2;
} LambeerEffect;

typedef struct LambeerHit {
  uint32_t size;
  // This is one of the `LAMBEER_HIT_` constants.
  uint32_t what;
  uint64_t id;
  float distance_m;
  float position[3];
  uint32_t slot;
  uint32_t reserved;
} LambeerHit;

typedef struct LambeerRecipe {
  uint32_t size;
  // Any of the `LAMBEER_RECIPE_` bits may be set.
  uint32_t flags;
  // What to give to `lambeer_craft`.
  LambeerText id;
  // The names of what it makes.
  LambeerText label;
  // Why it would not work now. It is empty if it would, or if that is not known.
  LambeerText refusal;
  // Two numbers for each kind of item that it uses, and for each that it makes: the kind, and how many.
  const uint32_t *inputs;
  const uint32_t *outputs;
  // How many of those pairs each has.
  uint32_t input_count;
  uint32_t output_count;
  double seconds;
} LambeerRecipe;

// The pieces on one grid.
typedef struct LambeerStructure {
  uint32_t size;
  uint32_t id;
  // It changes whenever any piece does, so what is made from them can be kept until then.
  uint64_t revision;
  // The slot of each piece, for `lambeer_piece`.
  const uint32_t *slots;
  uint32_t piece_count;
  // The height of its lowest floor. Each storey is 3 m above the last.
  float floor_y;
} LambeerStructure;

// A foundation, a wall, a door or the like.
typedef struct LambeerPiece {
  uint32_t size;
  // That of a first foundation's preview is 0.
  uint32_t structure;
  // Its kind, such as `wall`, and its grade, such as `stone`.
  LambeerText kind;
  LambeerText grade;
  // For a preview, why it may not be placed. It is empty if it may, and for a piece that stands.
  LambeerText refusal;
  // Seven numbers for each box: its middle, half its size, and its yaw. A door's are where they are while it is shut.
  const float *boxes;
  uint32_t box_count;
  uint32_t slot;
  uint32_t storey;
  // 1 for a door that stands open, and otherwise 0.
  uint32_t is_open;
  // The colour of its grade, as 0xRRGGBB.
  uint32_t colour;
  float health;
} LambeerPiece;

typedef struct LambeerVerb {
  uint32_t size;
  // Any of the `LAMBEER_VERB_` bits may be set.
  uint32_t flags;
  // What to give to `lambeer_invoke`.
  LambeerText id;
  // The words to put on a button.
  LambeerText label;
  // Why it would not work now. It is empty if it would.
  LambeerText refusal;
} LambeerVerb;

typedef struct LambeerWorld {
  uint32_t size;
  // From 0 to 1.
  float rain;
  // World time. It is never before an effect's `since_ms`.
  uint64_t time_ms;
  // Any of the `LAMBEER_WORLD_` bits may be set.
  uint32_t flags;
  // 0. It fills the struct out, so that a field appended later changes its size.
  uint32_t reserved;
} LambeerWorld;

typedef struct LambeerLink {
  uint32_t size;
  // The time that a packet takes to the server and back.
  float round_trip_s;
  // The share of the last 64 snapshots that were lost or came too late, from 0 to 1.
  float loss;
} LambeerLink;

#define LAMBEER_OK 0

// There is no such element: the end of a list or of the events. It sets no message.
#define LAMBEER_END 1

// A null pointer, a wrong `size`, an unknown constant, bad UTF-8, or a number out of range.
#define LAMBEER_ERROR_ARGUMENT -1

// The client's state is not `LAMBEER_STATE_PLAYING`.
#define LAMBEER_ERROR_NOT_PLAYING -2

// This server has no such message: its module is off.
#define LAMBEER_ERROR_UNSUPPORTED -3

// 64 actions are waiting for the server. Poll, and try again.
#define LAMBEER_ERROR_BUSY -4

// A fault in the library, or no thread to be had. The client can only be freed.
#define LAMBEER_ERROR_INTERNAL -5

// The identity file could not be read or made. This and the rest come in `LambeerStatus.error`.
#define LAMBEER_ERROR_IDENTITY -6

// The server's address could not be resolved.
#define LAMBEER_ERROR_ADDRESS -7

// The server's key is not the pinned one.
#define LAMBEER_ERROR_FINGERPRINT -8

// The server speaks another version of the protocol.
#define LAMBEER_ERROR_VERSION -9

#define LAMBEER_ERROR_TIMED_OUT -10

// The server closed the connection: see `LambeerStatus.close_code`.
#define LAMBEER_ERROR_CLOSED -11

// The connection failed in any other way.
#define LAMBEER_ERROR_CONNECTION -12

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Jumps, or vaults what is ahead. Like every action it applies once, in order, with the next command;
// `LAMBEER_OK` means that it is queued, and the server may answer with `LAMBEER_EVENT_REFUSED`.
LambeerResult lambeer_jump(struct LambeerClient *client);

// Does the obvious thing with a thing that is in reach. 0 is nothing.
LambeerResult lambeer_interact(struct LambeerClient *client, uint64_t thing);

// Asks for a new life.
LambeerResult lambeer_respawn(struct LambeerClient *client);

// Asks for a new life at one of the player's own beds. 0 is the one that they placed last.
LambeerResult lambeer_respawn_at_bed(struct LambeerClient *client, uint64_t bed);

// Says a line to every player.
LambeerResult lambeer_say(struct LambeerClient *client, LambeerText text);

// Chooses a look, in the first visit or at a barber. `female` is 0 or 1.
LambeerResult lambeer_set_appearance(struct LambeerClient *client,
                                     uint32_t female,
                                     uint8_t hair,
                                     uint8_t skin,
                                     uint8_t eyes);

// Sends any action by name, such as `chat.say/1`, as an archive of up to 512 bytes (see docs/developers/protocol.md).
// The server closes the connection if it is not valid. `archive` may be null if `length` is 0.
LambeerResult lambeer_send(struct LambeerClient *client,
                           LambeerText name,
                           const uint8_t *archive,
                           size_t length);

// Lists the server's activities.
LambeerResult lambeer_activity(struct LambeerClient *client, uint32_t index, struct LambeerActivity *out);

// Starts an activity, or cancels it if it is the present one.
LambeerResult lambeer_pick_activity(struct LambeerClient *client, LambeerText id);

// Starts an activity that needs a destination, such as `travel`.
LambeerResult lambeer_pick_activity_to(struct LambeerClient *client, LambeerText id, float x, float z);

// Asks what a trip would take. `lambeer_travel_plan` reads the answer.
LambeerResult lambeer_plan_travel(struct LambeerClient *client, float x, float z);

// Asks about a place, during the activity `inspect`. `lambeer_readout` reads the answer.
LambeerResult lambeer_inspect(struct LambeerClient *client, float x, float z);

// Asks for 1 to 64 cells a side of a layer, during `inspect`. The answer is the message `activity.overlay/1`.
LambeerResult lambeer_inspect_grid(struct LambeerClient *client,
                                   LambeerText layer,
                                   float x,
                                   float z,
                                   uint32_t side);

// Reads the newest answer to `lambeer_plan_travel`; `LAMBEER_END` before any. Each is announced by the
// message `activity.planned/1`.
LambeerResult lambeer_travel_plan(struct LambeerClient *client, struct LambeerTravelPlan *out);

// Reads the newest answer to `lambeer_inspect`; `LAMBEER_END` before any. Each is announced by the
// message `activity.readout/1`.
LambeerResult lambeer_readout(struct LambeerClient *client, struct LambeerReadout *out);

// Presses an attack along the newest input's view, at the world as the last poll showed it.
LambeerResult lambeer_attack(struct LambeerClient *client, uint32_t hand, uint32_t strike);

// Begins a `LAMBEER_WORK_` on an item. `other` is the item to load, insert, attach, detach or repair with.
LambeerResult lambeer_handle(struct LambeerClient *client, uint64_t item, uint32_t work, uint64_t other);

// Lists everything in range, except the player.
LambeerResult lambeer_entity(struct LambeerClient *client, uint32_t index, struct LambeerEntity *out);

// Reads one entity by its `LAMBEER_ENTITY_` and its id; `LAMBEER_END` if it is not in range.
LambeerResult lambeer_find_entity(struct LambeerClient *client,
                                  uint32_t category,
                                  uint64_t id,
                                  struct LambeerEntity *out);

// Returns any public state of the entity at `index`, such as `inventory.appearance/1` or `crafting.lit/1`, as an
// archive; `LAMBEER_END` if it has none.
LambeerResult lambeer_entity_state(struct LambeerClient *client,
                                   uint32_t index,
                                   LambeerText name,
                                   struct LambeerBytes *out);

// Returns why the last call on this thread that failed did so; empty before any. It lasts until the next fails.
const char *lambeer_error(void);

// Takes the oldest event, or returns `LAMBEER_END`. The newest 4,096 are kept, even after closing.
LambeerResult lambeer_next_event(struct LambeerClient *client, struct LambeerEvent *out);

// Lists the fields of a `LAMBEER_SUBJECT_`, whichever modules they come from.
LambeerResult lambeer_field(struct LambeerClient *client,
                            uint32_t subject,
                            uint64_t id,
                            uint32_t index,
                            struct LambeerField *out);

// Sets what the player holds, until it is set again. Death resets the stance and the aim.
LambeerResult lambeer_set_input(struct LambeerClient *client, const struct LambeerInput *input);

// Lists the catalogue. An item's `kind` is an index of it.
LambeerResult lambeer_item_kind(struct LambeerClient *client, uint32_t kind, struct LambeerItemKind *out);

// Lists the compartments of a kind of item.
LambeerResult lambeer_compartment(struct LambeerClient *client,
                                  uint32_t kind,
                                  uint32_t index,
                                  struct LambeerCompartment *out);

// Lists what the player carries, contents included, and then what they are looting.
LambeerResult lambeer_item(struct LambeerClient *client, uint32_t index, struct LambeerItem *out);

// Returns a module's state of the item at `index`, such as `combat.weapon/1`, as an archive; `LAMBEER_END` if it has
// none.
LambeerResult lambeer_item_state(struct LambeerClient *client,
                                 uint32_t index,
                                 LambeerText name,
                                 struct LambeerBytes *out);

// Picks up, drops, equips, moves, splits or merges. `place` is a `LAMBEER_PLACE_`, which says what `target` is.
LambeerResult lambeer_move_item(struct LambeerClient *client,
                                uint64_t item,
                                uint32_t count,
                                uint32_t place,
                                uint64_t target);

// Eats, drinks or applies a carried item.
LambeerResult lambeer_use_item(struct LambeerClient *client, uint64_t item);

// Sets a carried item down ahead, as the thing that it becomes.
LambeerResult lambeer_place_item(struct LambeerClient *client, uint64_t item);

// Begins a recipe. `lambeer_recipe` lists them.
LambeerResult lambeer_craft(struct LambeerClient *client, LambeerText recipe);

// Starts joining a server, and sets `*client`, to null on failure. `lambeer_poll` tells how it goes.
LambeerResult lambeer_connect(const struct LambeerOptions *options, struct LambeerClient **client);

// Reads what has arrived, predicts, and sends what is due. Call it each time you draw, and at least
// once a tick. A connection that has ended is not a failure of this call: see `out`.
LambeerResult lambeer_poll(struct LambeerClient *client, struct LambeerStatus *out);

// Starts leaving, or gives up joining; actions that are still waiting may be lost. Before exiting or
// unloading the library, poll until `LAMBEER_STATE_CLOSED`: half a second at most, unless a name is being resolved.
LambeerResult lambeer_leave(struct LambeerClient *client);

// Frees a client; null is allowed. If it is not closed, its thread leaves the game and ends by itself.
void lambeer_free(struct LambeerClient *client);

// Reads the terrain.
LambeerResult lambeer_map(struct LambeerClient *client, struct LambeerMap *out);

// Lists the boxes on the terrain.
LambeerResult lambeer_solid(struct LambeerClient *client, uint32_t index, struct LambeerSolid *out);

// Lists the rows of the knowledge grid, a square that covers the map, from -Z to +Z. A row is a byte for each
// cell, from -X to +X: 0 for unknown, up to 255. It changes with `LAMBEER_EVENT_KNOWLEDGE`.
LambeerResult lambeer_knowledge(struct LambeerClient *client, uint32_t row, struct LambeerBytes *out);

// Lists the map's zones.
LambeerResult lambeer_zone(struct LambeerClient *client, uint32_t index, struct LambeerZone *out);

// Reads the panel that is open, or returns `LAMBEER_END`.
LambeerResult lambeer_panel(struct LambeerClient *client, struct LambeerPanel *out);

// Presses one of its buttons, as an action, which closes it. Returns `LAMBEER_END` if there is no such button.
LambeerResult lambeer_press_button(struct LambeerClient *client,
                                   uint32_t index);

// Closes it without choosing anything.
LambeerResult lambeer_close_panel(struct LambeerClient *client);

// Reads the player's state.
LambeerResult lambeer_player(struct LambeerClient *client, struct LambeerPlayer *out);

// Lists the player's effects, oldest first.
LambeerResult lambeer_effect(struct LambeerClient *client, uint32_t index, struct LambeerEffect *out);

// Finds the first terrain, solid, piece or other living body along a ray; `LAMBEER_END` if there is none within `range_m`.
// `origin` and `direction` are three numbers each, and the direction need not be a unit vector.
LambeerResult lambeer_cast_ray(struct LambeerClient *client,
                               const float *origin,
                               const float *direction,
                               float range_m,
                               struct LambeerHit *out);

// Lists the recipes.
LambeerResult lambeer_recipe(struct LambeerClient *client, uint32_t index, struct LambeerRecipe *out);

// Lists the structures in range, nearest first.
LambeerResult lambeer_structure(struct LambeerClient *client, uint32_t index, struct LambeerStructure *out);

// Reads one piece of a structure; `LAMBEER_END` if there is none in that slot.
LambeerResult lambeer_piece(struct LambeerClient *client,
                            uint32_t structure,
                            uint32_t slot,
                            struct LambeerPiece *out);

// Enters build mode with 1, drawing a carried hammer first, or leaves it with 0.
LambeerResult lambeer_set_build_mode(struct LambeerClient *client, uint32_t on);

// Says where a kind of piece goes for a player who points at a place, by the server's own check. A first foundation
// takes `yaw`, and stairs climb toward the side that is nearest to it.
LambeerResult lambeer_preview(struct LambeerClient *client,
                              LambeerText kind,
                              float x,
                              float z,
                              float yaw,
                              struct LambeerPiece *out);

// Places the piece that `lambeer_preview` shows for the same arguments.
LambeerResult lambeer_build(struct LambeerClient *client, LambeerText kind, float x, float z, float yaw);

// Changes a piece that stands. `how` is one of the `LAMBEER_ALTER_` constants.
LambeerResult lambeer_alter_piece(struct LambeerClient *client,
                                  uint32_t structure,
                                  uint32_t slot,
                                  uint32_t how);

// Tries four digits on a thing's lock. Call it in place of the verb `enter_code`.
LambeerResult lambeer_enter_code(struct LambeerClient *client, uint64_t thing, LambeerText code);

// Fits a carried lock to a thing, or changes its code. Call it in place of the verb `set_code`.
LambeerResult lambeer_set_code(struct LambeerClient *client, uint64_t thing, LambeerText code);

// Chooses the `LAMBEER_WATCH_` whose verbs the server keeps the client told of. They arrive a round trip later.
LambeerResult lambeer_watch(struct LambeerClient *client,
                            uint32_t scope);

// Lists the verbs of a thing, a body, an item or the player, by its `LAMBEER_SUBJECT_`. One that is not watched has none.
// The player's include one for each recipe, such as `craft.bandage`.
LambeerResult lambeer_verb(struct LambeerClient *client,
                           uint32_t subject,
                           uint64_t id,
                           uint32_t index,
                           struct LambeerVerb *out);

// Does one of those verbs, as an action. Returns `LAMBEER_END` if the subject has no such verb.
LambeerResult lambeer_invoke(struct LambeerClient *client, uint32_t subject, uint64_t id, LambeerText verb);

// Gives the number of the action that was queued last. A `LAMBEER_EVENT_REFUSED` that answers it has the same.
LambeerResult lambeer_last_action(struct LambeerClient *client,
                                  uint32_t *out);

// Reads the state of the world. `lambeer_field` lists modules' state of it.
LambeerResult lambeer_world(struct LambeerClient *client, struct LambeerWorld *out);

// Reads how good the connection is.
LambeerResult lambeer_link(struct LambeerClient *client, struct LambeerLink *out);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* LAMBEER_H */
