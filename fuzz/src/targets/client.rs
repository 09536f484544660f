//! What a client sends, into a game that it has joined.

use lambeer_sim::messages::*;
use lambeer_sim::{Message, World, harness::Mirror};
use lambeer_wire::descriptions::{Topic, Watch};

use super::{Target, framed, scene, script, steps};

pub(super) const TARGET: Target = Target { name: "client", run, seeds };

const DATAGRAM: u8 = 0;
const STREAM: u8 = 1;
/// The stream of a new connection.
const STRANGER: u8 = 2;
/// A kind and its archive, which are put in the next action.
const ACT: u8 = 3;
/// A number of frames, and the command to hold for them.
const HOLD: u8 = 4;
const REJOIN: u8 = 5;
/// The number of one of the scene's sets, which an admin then makes.
const SET: u8 = 6;

const MAX_STEPS: usize = 48;

type Steps = Vec<(u8, Vec<u8>)>;

fn run(input: &[u8]) -> bool {
    let (mut game, alice, mut bob) = scene::stage(scene::blueprint());
    let mut sequence = 0;
    for (step, bytes) in steps(input).take(MAX_STEPS) {
        // Having lied about what he has, Bob could not read his snapshots.
        game.seat(bob).deaf = true;
        game.seat(bob).mute = true;
        match (step % 7, bytes) {
            (DATAGRAM, _) => game.send_datagram(bob, bytes),
            (STREAM, _) => game.send_stream(bob, bytes),
            (STRANGER, _) => {
                let stranger = game.connect_silently("stranger");
                game.send_stream(stranger, bytes);
            }
            (ACT, [kind, archive @ ..]) => {
                sequence += 1;
                let action = Action { sequence, frame: 0, kind: (*kind).into(), archive: archive.to_vec() };
                game.send_datagram(bob, &framed(&action));
            }
            (HOLD, [frames, command @ ..]) => {
                let Ok(command) = <Command as lambeer_wire::Codec>::decode(command) else { continue };
                let now = game.game().world().clock().frame();
                let commands = vec![command; usize::from(frames % 32)];
                let frame = now + commands.len() as u32;
                game.send_datagram(bob, &framed(&Commands { ack_frame: now, ack_bits: 1, frame, commands }));
                (now + 1..frame).for_each(|_| game.step());
            }
            (REJOIN, _) => (bob, sequence) = (game.connect("Bob", "Bob"), 0),
            (SET, [number, ..]) => {
                for line in scene::SETS[usize::from(*number) % scene::SETS.len()] {
                    game.try_command(line);
                }
            }
            _ => {}
        }
        game.step();
    }
    assert_eq!(game.seat(alice).closed, None);
    scene::assert_sound(&mut game);
    game.seat(bob).closed.is_none()
}

fn act<M: Message>(bob: &Mirror, message: M) -> (u8, Vec<u8>) {
    let mut bytes = vec![bob.kinds().number(M::NAME).expect("its module is on") as u8];
    message.encode(&mut bytes);
    (ACT, bytes)
}

fn hold(frames: u8, command: Command) -> (u8, Vec<u8>) {
    let mut bytes = vec![frames];
    lambeer_wire::Codec::encode(&command, &mut bytes);
    (HOLD, bytes)
}

fn seeds() -> Vec<Vec<u8>> {
    let (game, _, bob) = scene::stage(scene::blueprint());
    let bob = game.client(bob);
    let item = |kind| bob.inventory().all_of(kind).next().expect("Bob was given one").id;
    let put = |kind, to| act(bob, MoveItem { item: item(kind), count: 1, to });
    let attack = |strike| act(bob, Attack { hand: Hand::Right, strike, yaw: 0, pitch: 0, view: 256 });
    let pick = |id: &str, to| act(bob, Pick { id: id.into(), to });
    let wait = hold(20, Command::default());
    let hand = Destination::Slot(Slot::RightHand);
    let walk = Command { forward: 127, ..Command::default() };
    let commands = framed(&Commands { ack_frame: 1, ack_bits: 1, frame: 3, commands: vec![walk; 2] });
    let hello = framed(&Hello { name: "Carol of the Hill".into(), password: "sesame".into() });
    let watch = r#"{"things": [1, 2, 3], "slots": true, "inventory": true}"#;
    let watch = framed(&Described { topic: Watch::TOPIC.into(), json: watch.into() });
    let scripts = [
        vec![(STREAM, watch), wait.clone(), act(bob, Invoke { verb: "sleep".into(), target: 1 })],
        vec![(DATAGRAM, commands), (STREAM, framed(&MapRequest {})), (STRANGER, hello), (REJOIN, vec![])],
        vec![(DATAGRAM, framed(&Action { sequence: 1, frame: 2, kind: 999, archive: vec![1] }))],
        vec![hold(5, walk), act(bob, Jump {}), act(bob, Interact { thing: 1 }), act(bob, Respawn {})],
        vec![act(bob, Say { text: "hello, all".into() }), act(bob, Appearance::default())],
        vec![put("Cloth", Destination::Ground), put("PistolRound", Destination::Bag(item("Backpack")))],
        vec![act(bob, UseItem { item: item("CookedMeat") }), act(bob, PlaceItem { item: item("Campfire") })],
        vec![act(bob, Craft { recipe: "bandage".into() }), wait.clone()],
        vec![put("Knife", hand), attack(Strike::Heavy), wait.clone(), attack(Strike::Throw), wait.clone()],
        vec![
            put("Pistol", hand),
            act(bob, Handle { item: item("Pistol"), work: Work::Load(item("PistolRound")) }),
            act(bob, Handle { item: item("Pistol"), work: Work::Charge }),
            wait.clone(),
            attack(Strike::Primary),
        ],
        vec![act(bob, PlanTravel { to: [9.0, 9.0] }), pick("travel", Some([5.0, 5.0])), wait],
        vec![pick("scout", None), pick("gathering", None), pick("rest", None)],
        vec![
            pick("inspect", None),
            act(bob, Inspect { at: [1.0, 1.0] }),
            act(bob, InspectGrid { layer: "height".into(), around: [0.0, 0.0], side: 4 }),
        ],
    ];
    scripts.into_iter().chain(scripts_for_sets()).map(script).collect()
}

/// Returns the name and the archive of each action that the seeds send.
pub(super) fn actions_in_seeds() -> Vec<(String, Vec<u8>)> {
    let (game, _, bob) = scene::stage(scene::blueprint());
    let kinds = game.client(bob).kinds();
    let seeds = seeds();
    let actions = seeds.iter().flat_map(|seed| steps(seed)).filter(|(step, _)| *step == ACT);
    actions.map(|(_, bytes)| (kinds.name(bytes[0].into()).unwrap().into(), bytes[1..].into())).collect()
}

fn scripts_for_sets() -> Vec<Steps> {
    let in_set = |number: u8, play: &dyn Fn(&Mirror, &World) -> Steps| {
        let (mut game, _, bob) = scene::stage(scene::blueprint());
        scene::SETS[usize::from(number)].iter().for_each(|line| _ = game.command(line));
        game.step();
        [vec![(SET, vec![number])], play(game.client(bob), game.world())].concat()
    };
    let thing =
        |world: &World, kind: &str| world.things.of_kind(kind).next().expect("the set has one").id().0;
    let item = |bob: &Mirror, kind| bob.inventory().all_of(kind).next().expect("Bob was given one").id;
    let invoke = |bob: &Mirror, verb: &str, target| act(bob, Invoke { verb: verb.into(), target });
    let wait = || hold(20, Command::default());
    vec![
        in_set(0, &|bob, world| {
            let (id, house) = world.structures().all().next().expect("the set has one");
            let mut slots = house.pieces().keys().map(|slot| u32::from(*slot));
            let slot = slots.nth(2).expect("a house has many");
            let alter = |how| act(bob, AlterPiece { structure: id.0, slot, how });
            vec![
                act(
                    bob,
                    MoveItem { item: item(bob, "Hammer"), count: 1, to: Destination::Slot(Slot::RightHand) },
                ),
                wait(),
                act(bob, BuildMode { is_on: true }),
                act(bob, Build { kind: "foundation".into(), at: [25.0, 0.0], ..Build::default() }),
                act(bob, Build { kind: "wall".into(), structure: id.0, slot, ..Build::default() }),
                alter(Alteration::Upgrade(1)),
                alter(Alteration::TakeBack),
            ]
        }),
        in_set(0, &|bob, world| {
            let door = thing(world, "door");
            vec![
                act(bob, SetCode { thing: door, code: "1234".into() }),
                act(bob, EnterCode { thing: door, code: "4321".into() }),
                act(bob, Manage { thing: door, how: Management::RemoveLock }),
                act(bob, Interact { thing: thing(world, "box") }),
                invoke(bob, "set_charge", item(bob, "TimedCharge")),
            ]
        }),
        in_set(1, &|bob, world| {
            let vehicle = thing(world, "vehicle");
            let load = MoveItem { item: item(bob, "Cloth"), count: 1, to: Destination::Thing(vehicle) };
            let mut steps =
                Vec::from(["refuel", "fit_parts", "open_cargo"].map(|verb| invoke(bob, verb, vehicle)));
            let drive = hold(30, Command { forward: 127, ..Command::default() });
            steps.extend([act(bob, load), invoke(bob, "drive", vehicle), drive]);
            steps
        }),
        in_set(2, &|bob, world| {
            let plot = thing(world, "plot");
            vec![
                invoke(bob, "water", plot),
                wait(),
                invoke(bob, "harvest", plot),
                invoke(bob, "dig", item(bob, "Shovel")),
            ]
        }),
        in_set(3, &|bob, _| {
            let say = |text: &str| act(bob, Say { text: text.into() });
            vec![
                invoke(bob, "revive", 1),
                wait(),
                say("/t help"),
                say("/team leave"),
                say("/team invite Alice"),
            ]
        }),
    ]
}
